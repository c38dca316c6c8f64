#include "sim/verify.h"

#include "sim/reference.h"

#include "glsl/sim/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const char *const CHECK_NAMES[CHECK_KINDS] = {"neighbors",   "velocity", "position",
                                              "orientation", "spin",     "phase"};

// The tolerances, which docs/verify.md explains.
static const double RELATIVE_TOLERANCE = 1e-5;
static const double FLUSH_TOLERANCE = 0x1p-28; // m/s

static const double ANGLE_TOLERANCE = 1e-4; // radians
static const double PHASE_TOLERANCE = 1e-5;
static const double MOST_EXCUSED = 0.001;

static const double DEGREES_PER_RADIAN = 57.29577951308232;
static const uint32_t PAIRS_A_STEP = 50000000;
static const uint32_t LEAST_SAMPLE = 64;

uint32_t verify_default_sample(uint32_t fish_count) {
    uint32_t sample = PAIRS_A_STEP / (fish_count ? fish_count : 1);
    return sample > LEAST_SAMPLE ? sample : LEAST_SAMPLE;
}

static double distance(float3 a, const double b[3]) {
    return hypot(hypot((double)a.x - b[0], (double)a.y - b[1]), (double)a.z - b[2]);
}

static double magnitude(float3 v) {
    return distance(v, (const double[3]){0});
}

static double quaternion_distance(float4 a, const double b[4], double sign) {
    const double signed_b[3] = {sign * b[0], sign * b[1], sign * b[2]};
    return hypot(distance(make3(a.x, a.y, a.z), signed_b), (double)a.w - sign * b[3]);
}

static double axis_distance(const Tank *tank, int half_size, int a, int b) {
    double apart = fabs((double)a - b);
    return tank->wraps ? fmin(apart, 2.0 * half_size - apart) : apart;
}

static const char *invalidity(const Tank *tank, const Fish *fish) {
    int3 p = fish->motion.position;
    if (!isfinite(magnitude(fish->motion.velocity)) || !isfinite(magnitude(fish->body.spin)) ||
        !(fish->body.phase >= 0 && fish->body.phase < 1)) {
        return "its velocity, spin or phase is not a valid number";
    }
    if (!(fabs(quaternion_distance(fish->body.orientation, (const double[4]){0}, 1) - 1) <= 1e-4)) {
        return "its orientation is not a unit quaternion";
    }
    if (llabs(p.x) > tank->half_size.x || llabs(p.y) > tank->half_size.y ||
        llabs(p.z) > tank->half_size.z) {
        return "it is outside the tank";
    }
    return NULL;
}

// Each error as a share of its tolerance.
typedef struct {
    double shares[CHECK_KINDS];
    bool doubtful[CHECK_KINDS];
    uint32_t neighbors; // by the reference
} Comparison;

static void compare_move(const Species *species, const Fish *before, const Fish *after,
                         const ReferenceMove *move, Comparison *result) {
    const Tank *tank = &species->tank;
    double speed_before = magnitude(before->motion.velocity);
    double speed_after = distance(make3(0, 0, 0), move->velocity);
    double pushes = move->touching * (double)species->rules.separation * (double)tank->time_step;
    double tolerance =
        FLUSH_TOLERANCE + RELATIVE_TOLERANCE * (speed_after + speed_before + move->effort + pushes);

    int3 p = after->motion.position;
    double apart = fmax(axis_distance(tank, tank->half_size.x, p.x, move->position[0]),
                        fmax(axis_distance(tank, tank->half_size.y, p.y, move->position[1]),
                             axis_distance(tank, tank->half_size.z, p.z, move->position[2])));

    result->neighbors = move->neighbors;
    result->shares[CHECK_NEIGHBORS] = fish_neighbors(after) == move->neighbors ? 0 : HUGE_VAL;
    result->shares[CHECK_VELOCITY] = distance(after->motion.velocity, move->velocity) / tolerance;
    // The least difference in velocity can tip the rounding to whole units.
    result->shares[CHECK_POSITION] =
        fmax(apart - 1, 0) / (tolerance * (double)tank->units_per_speed);
    result->doubtful[CHECK_VELOCITY] = result->doubtful[CHECK_POSITION] = move->doubtful;
}

static void compare_frame(double time_step, Body body, const ReferenceFrame *frame,
                          Comparison *result) {
    double angle = 2 * fmin(quaternion_distance(body.orientation, frame->orientation, 1),
                            quaternion_distance(body.orientation, frame->orientation, -1));
    double phase = fabs((double)body.phase - frame->phase);
    result->shares[CHECK_ORIENTATION] = angle / ANGLE_TOLERANCE;
    result->shares[CHECK_SPIN] =
        distance(body.spin, frame->spin) * time_step / DEGREES_PER_RADIAN / ANGLE_TOLERANCE;
    result->shares[CHECK_PHASE] = fmin(phase, 1 - phase) / PHASE_TOLERANCE;
    result->doubtful[CHECK_ORIENTATION] = result->doubtful[CHECK_SPIN] = frame->doubtful;
}

static Comparison compare(const Scene *scene, const Model *model, const State *before,
                          const Fish *after, uint32_t index) {
    Comparison result = {0};
    ReferenceMove move = reference_move(scene, before, index);
    compare_move(&model->species[after->species], &before->fish[index], after, &move, &result);

    // The frame is recomputed from the backend's velocity, so that each stage answers for itself.
    float3 v = after->motion.velocity;
    ReferenceFrame frame = reference_orient(
        scene, &before->fish[index], (const double[3]){(double)v.x, (double)v.y, (double)v.z});
    compare_frame(scene->world.time_step, after->body, &frame, &result);
    return result;
}

static void note_mismatch(Verdict *verdict, uint32_t step, const Fish *fish, const char *what) {
    if (verdict->mismatched++ == 0) {
        snprintf(verdict->first_mismatch, sizeof verdict->first_mismatch, "step %u, fish %u: %s",
                 step, fish->motion.id, what);
    }
}

static void judge(Verdict *verdict, uint32_t step, const Fish *fish, const Comparison *comparison) {
    char what[128] = "";
    bool excused = false;
    for (int check = CHECK_KINDS - 1; check >= 0; check--) {
        double share = comparison->shares[check];
        bool within = share <= 1; // false for NaN
        if (!within && comparison->doubtful[check]) {
            excused = true;
            continue;
        }
        verdict->worst[check] = fmax(verdict->worst[check], share);
        if (!within && check == CHECK_NEIGHBORS) {
            snprintf(what, sizeof what, "it saw %u neighbors, and the reference %u",
                     fish_neighbors(fish), comparison->neighbors);
        } else if (!within) {
            snprintf(what, sizeof what, "its %s is off by %.3g times the tolerance",
                     CHECK_NAMES[check], share);
        }
    }
    verdict->compared++;
    if (*what) {
        note_mismatch(verdict, step, fish, what);
    } else {
        verdict->excused += excused;
    }
}

void verify_step(const Scene *scene, const State *before, const State *after, VerifyPlan plan,
                 Verdict *verdict) {
    Model model;
    ShoalError error;
    if (!model_create(&model, scene, before, &error)) {
        abort();
    }
    for (const Fish *fish = after->fish; fish < after->fish + after->count; fish++) {
        const char *what = invalidity(&model.species[fish->species].tank, fish);
        if (what) {
            note_mismatch(verdict, after->step, fish, what);
        }
        verdict->capped += fish_was_crowded(fish);
    }

    // Sampling each species by itself keeps a rare one from being passed over.
#pragma omp parallel for num_threads(plan.threads) schedule(dynamic, 64)
    for (uint32_t i = 0; i < after->count; i++) {
        const Fish *fish = &after->fish[i];
        uint32_t draw =
            random_bits(scene->world.seed, fish->motion.id, before->step, PURPOSE_VERIFY);
        if (!fish_was_crowded(fish) &&
            multiply_high(draw, model.slots[fish->species].count) < plan.sample) {
            Comparison comparison = compare(scene, &model, before, fish, i);
#pragma omp critical(verify_judge)
            judge(verdict, after->step, fish, &comparison);
        }
    }
    model_free(&model);
    verdict->trail = verdict->trail * GOLDEN_RATIO_32 + state_checksum(after);
}

bool verify_world(const Scene *scene, World *world, VerifyPlan plan, Verdict *verdict,
                  ShoalError *error) {
    *verdict = (Verdict){0};
    State before = {0};
    State after = {0};
    bool running = true;
    // The states that follow a mismatch could hold anything, and would tell nothing new.
    for (uint32_t i = 0; running && i < plan.steps && !verdict->mismatched; i++) {
        bool checked = i % plan.every == 0;
        running = !checked || world_read(world, &before, error);
        world_step(world);
        running = running && (!checked || world_read(world, &after, error));
        if (running && checked) {
            verify_step(scene, &before, &after, plan, verdict);
        }
    }
    state_free(&before);
    state_free(&after);
    return running && world_finish(world, error);
}

const char *verdict_fault(const Verdict *verdict) {
    if (verdict->mismatched) {
        return verdict->first_mismatch;
    }
    if (verdict->compared == 0) {
        return "no fish was compared";
    }
    if ((double)verdict->excused > MOST_EXCUSED * (double)verdict->compared) {
        return "over 0.1% of fish agree only by a decision within rounding of its threshold";
    }
    return NULL;
}
