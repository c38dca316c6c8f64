#include "io/usd/instancer.h"

#include "body/shape.h"
#include "io/usd/prototypes.h"
#include "io/usd/text.h"
#include "sim/model/gains.h"
#include "sim/model/tank.h"

#include "glsl/model/arithmetic.h"
#include "glsl/model/random.h"

#include <math.h>
#include <stdlib.h>

typedef enum {
    POSITIONS,
    ORIENTATIONS,
    VELOCITIES,
    SPINS,
    PROTOTYPES,
    PHASES,
    BEATS,
    ALARMS,
    HIDDEN,
    EXTENT,
    SAMPLED_KINDS,
    FIXED = SAMPLED_KINDS // the spool for what is the same at all times
} Sampled;

static const char *const DECLARATIONS[SAMPLED_KINDS] = {
    "point3f[] positions",    "quath[] orientations",
    "vector3f[] velocities",  "vector3f[] angularVelocities",
    "int[] protoIndices",     "float[] primvars:phase",
    "float[] primvars:beats", "float[] primvars:alarm",
    "int64[] invisibleIds",   "float3[] extent"};

// Between two frames, a fish that jumps is hidden from this far past the first.
static const double JUST_AFTER = 0.001;

typedef struct {
    double beats; // the phase, with the whole beats since the first moment
    float rate;   // a second
    uint32_t prototype;
} Tail;

struct Instancer {
    const Sink *sink;
    FILE *spools[FIXED + 1];
    PhaseRange ranges[MAX_SPECIES];
    Tail *tails;
    uint32_t last_number;
    double last_time;
};

Instancer *instancer_create(const Sink *sink, const UsdMaterials *materials, ShoalError *error) {
    Instancer *instancer = allocate(1, sizeof *instancer, error);
    bool ok = instancer != NULL;
    for (size_t i = 0; ok && i <= FIXED; i++) {
        instancer->spools[i] = output_scratch(&sink->output);
        ok = instancer->spools[i] || output_fail(&sink->output, error);
    }
    if (ok && usd_write_prototypes(instancer->spools[FIXED], materials, sink->frame_format.scene,
                                   sink->frame_format.rate, instancer->ranges, error)) {
        instancer->sink = sink;
        return instancer;
    }
    instancer_destroy(instancer);
    return NULL;
}

void instancer_destroy(Instancer *instancer) {
    if (!instancer) {
        return;
    }
    for (size_t i = 0; i <= FIXED; i++) {
        if (instancer->spools[i]) {
            fclose(instancer->spools[i]);
        }
    }
    free(instancer->tails);
    free(instancer);
}

static void write_fixed(FILE *file, const Scene *scene, const State *state) {
    static const char *const HEADS[] = {"int64[] ids", "int[] protoIndices", "float3[] scales"};
    for (size_t part = 0; part < COUNT_OF(HEADS); part++) {
        fprintf(file, "        %s = [", HEADS[part]);
        for (const Fish *fish = state->fish; fish < state->fish + state->count; fish++) {
            double length = fish_length(scene, fish);
            fputs(fish > state->fish ? ", " : "", file);
            if (part < 2) {
                fprintf(file, "%u", part ? fish->species : fish->motion.id);
            } else {
                fprintf(file, "(%.6g, %.6g, %.6g)", length, length, length);
            }
        }
        fputs("]\n", file);
    }
}

// The phase gives the part of a beat since the last moment, and the rate the whole ones.
static void follow_tails(Instancer *instancer, const Scene *shown, const Snapshot *snapshot) {
    double seconds = instancer->sink->snapshots ? snapshot->time - instancer->last_time : 0;
    double max_rate = swim_max_beat(instancer->sink->frame_format.rate);
    for (uint32_t i = 0; i < snapshot->state->count; i++) {
        const Fish *fish = &snapshot->state->fish[i];
        Tail *tail = &instancer->tails[i];
        double phase = (double)fish->body.phase;
        double rate =
            fish_is_present(fish)
                ? gains_beat_rate(&shown->species[fish->species], fish_length(shown, fish),
                                  (double)polar(fish->motion.velocity).size, shown->world.time_step)
                : 0;
        double expected = tail->beats + seconds * (rate + (double)tail->rate) / 2;
        tail->beats = phase + fmax(round(expected - phase), ceil(tail->beats - phase - 1e-9));
        tail->rate = (float)rate;

        // As in Shoal's own pictures, a tail that would strobe keeps to the clock.
        phase = rate > max_rate ? max_rate * snapshot->time + ldexp(scramble(fish->motion.id), -32)
                                : phase;
        PhaseRange range = instancer->ranges[fish->species];
        tail->prototype =
            range.first + (uint32_t)lround((phase - floor(phase)) * range.count) % range.count;
    }
}

// USD puts a quaternion's real part first, and wants a velocity over the ground.
static void write_value(FILE *file, Sampled what, const Fish *fish, const Tail *tail, float unit,
                        float3 drift) {
    float4 q = fish->body.orientation;
    switch (what) {
    case POSITIONS:
        usd_write_vector(file, scale3(to_float3(fish->motion.position), unit), 8);
        break;
    case ORIENTATIONS:
        fprintf(file, "(%.5f, %.5f, %.5f, %.5f)", (double)q.w, (double)q.x, (double)q.y,
                (double)q.z);
        break;
    case VELOCITIES:
        usd_write_vector(file, add3(fish->motion.velocity, drift), 5);
        break;
    case SPINS:
        usd_write_vector(file, fish->body.spin, 4);
        break;
    case PROTOTYPES:
        fprintf(file, "%u", tail->prototype);
        break;
    case BEATS:
        fprintf(file, "%.4f", tail->beats);
        break;
    default:
        fprintf(file, "%.4g", (double)(what == PHASES ? fish->body.phase : fish->behavior.alarm));
    }
}

static void write_sample(const Instancer *instancer, const Scene *scene, const Snapshot *snapshot,
                         Sampled what) {
    FILE *file = instancer->spools[what];
    float unit = tank_of(scene).unit;
    fprintf(file, "            %u: [", snapshot->number);
    for (const Fish *fish = snapshot->state->fish;
         fish < snapshot->state->fish + snapshot->state->count; fish++) {
        fputs(fish > snapshot->state->fish ? ", " : "", file);
        write_value(file, what, fish, &instancer->tails[fish - snapshot->state->fish], unit,
                    scene->species[fish->species].model == STEERS_DRIVEN ? zero3()
                                                                         : snapshot->current);
    }
    fputs("],\n", file);
}

// Those that are absent, and with `jumped`, those that jump too.
static void write_hidden(FILE *file, double time_code, const State *state, const bool *jumped) {
    const char *separator = "";
    fprintf(file, "            %.14g: [", time_code);
    for (uint32_t i = 0; i < state->count; i++) {
        if (!fish_is_present(&state->fish[i]) || (jumped && jumped[i])) {
            fprintf(file, "%s%u", separator, state->fish[i].motion.id);
            separator = ", ";
        }
    }
    fputs("],\n", file);
}

static void write_extent(FILE *file, const Scene *scene, const Snapshot *snapshot) {
    double unit = (double)tank_of(scene).unit;
    double low[3] = {0};
    double high[3] = {0};
    for (const Fish *fish = snapshot->state->fish;
         fish < snapshot->state->fish + snapshot->state->count; fish++) {
        const int at[3] = {fish->motion.position.x, fish->motion.position.y,
                           fish->motion.position.z};
        double reach = fish_length(scene, fish);
        for (int axis = 0; axis < 3; axis++) {
            bool first = fish == snapshot->state->fish;
            low[axis] = fmin(first ? HUGE_VAL : low[axis], at[axis] * unit - reach);
            high[axis] = fmax(first ? -HUGE_VAL : high[axis], at[axis] * unit + reach);
        }
    }
    fprintf(file, "            %u: [(%.8g, %.8g, %.8g), (%.8g, %.8g, %.8g)],\n", snapshot->number,
            low[0], low[1], low[2], high[0], high[1], high[2]);
}

bool instancer_add(Instancer *instancer, const Scene *shown, const Snapshot *snapshot,
                   ShoalError *error) {
    FILE **spools = instancer->spools;
    if (!instancer->tails) {
        instancer->tails = allocate(snapshot->state->count, sizeof *instancer->tails, error);
        if (!instancer->tails) {
            return false;
        }
        write_fixed(spools[FIXED], shown, snapshot->state);
    } else {
        write_hidden(spools[HIDDEN], instancer->last_number + JUST_AFTER, snapshot->state,
                     snapshot->jumped);
    }
    follow_tails(instancer, shown, snapshot);
    instancer->last_number = snapshot->number;
    instancer->last_time = snapshot->time;
#pragma omp parallel for schedule(dynamic)
    for (int what = POSITIONS; what < HIDDEN; what++) {
        write_sample(instancer, shown, snapshot, (Sampled)what);
    }
    write_hidden(spools[HIDDEN], snapshot->number, snapshot->state, NULL);
    write_extent(spools[EXTENT], shown, snapshot);
    for (size_t i = 0; i < SAMPLED_KINDS; i++) {
        if (fflush(spools[i]) != 0 || ferror(spools[i])) {
            return output_fail(&instancer->sink->output, error);
        }
    }
    return true;
}

bool instancer_write(Instancer *instancer, FILE *file) {
    fputs("    def PointInstancer \"Fish\"\n    {\n", file);
    bool ok = usd_pour(&instancer->spools[FIXED], file);
    for (Sampled what = POSITIONS; ok && what < SAMPLED_KINDS; what++) {
        if (what >= PHASES && what <= ALARMS) {
            fprintf(file, "        %s (interpolation = \"vertex\")\n", DECLARATIONS[what]);
        }
        fprintf(file, "        %s.timeSamples = {\n", DECLARATIONS[what]);
        ok = usd_pour(&instancer->spools[what], file) && fputs("        }\n", file) >= 0;
    }
    return ok && fputs("    }\n", file) >= 0;
}
