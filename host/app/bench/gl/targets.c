#include "app/bench/targets.h"

#include "gl/device.h"

enum { MOST_COURSES = 3, LARGE = 4000000, CROWD = 200000, MILLION = 1000000 };

// Some courses, each run on gpu and on cpu: entrant 2 * i + backend. Other entrants may follow
// them.
typedef struct {
    Bench *bench;
    size_t course_count, entrant_count;
    Course courses[MOST_COURSES];
    Entrant entrants[2 * MOST_COURSES + 2];
} Heat;

static bool add_course(Heat *heat, const char *workload, uint32_t fish, ShoalError *error) {
    Course *course = &heat->courses[heat->course_count++];
    for (BackendKind backend = BACKEND_GPU; backend <= BACKEND_CPU; backend++) {
        heat->entrants[heat->entrant_count++] =
            race_entrant(heat->bench, &WORLD_ENTRANT, course, backend);
    }
    return course_create(course, workload_find(workload), fish, heat->bench->options.threads,
                         error);
}

static bool run_heat(Heat *heat, ShoalError *error) {
    return race(heat->bench, heat->entrants, heat->entrant_count, error);
}

static const Result *result_of(const Heat *heat, size_t course, BackendKind backend) {
    return heat->entrants[2 * course + backend].result;
}

static void claim(Heat *heat, BackendKind backend, const char *text, double measured, double least,
                  double most) {
    Report *report = heat->bench->report;
    Target *target = &report->targets[report->target_count++];
    *target = (Target){.measured = measured, .least = least, .most = most};
    snprintf(target->claim, sizeof target->claim, "%s: %s", BACKEND_NAMES[backend], text);
}

// For both backends, the time a fish on one course over that on another.
static void claim_ratio(Heat *heat, const char *text, size_t over, size_t under, double least,
                        double most) {
    for (BackendKind backend = BACKEND_GPU; backend <= BACKEND_CPU; backend++) {
        claim(heat, backend, text,
              race_ratio(&heat->entrants[2 * over + backend], &heat->entrants[2 * under + backend]),
              least, most);
    }
}

static bool against_baseline(Heat *heat, ShoalError *error) {
    if (!add_course(heat, "uniform", STANDARD_BENCH_FISH, error)) {
        return false;
    }
    Entrant *alone = &heat->entrants[heat->entrant_count++];
    *alone = race_entrant(heat->bench, &WORLD_ENTRANT, heat->courses, BACKEND_CPU);
    alone->options.threads = 1;
    heat->entrants[BACKEND_CPU].options.threads = 2;
    heat->entrants[heat->entrant_count++] =
        race_entrant(heat->bench, &BASELINE_ENTRANT, heat->courses, BACKEND_GPU);
    if (!run_heat(heat, error)) {
        return false;
    }
    const Result *cpu = result_of(heat, 0, BACKEND_CPU);
    claim(heat, BACKEND_GPU, "times as fast as the baseline",
          result_of(heat, 0, BACKEND_GPU)->times_baseline, 3, 0);
    if (heat->bench->options.gpu.device->kind == DEVICE_SOFTWARE) {
        claim(heat, BACKEND_CPU, "times as fast as the baseline", cpu->times_baseline, 6, 0);
    }
    claim(heat, BACKEND_CPU, "times as fast on two threads as on one",
          race_ratio(alone, &heat->entrants[BACKEND_CPU]), 1.7, 0);
    return true;
}

static bool with_rules(Heat *heat, ShoalError *error) {
    bool sound = add_course(heat, "uniform", STANDARD_BENCH_FISH, error) &&
                 add_course(heat, "interval", STANDARD_BENCH_FISH, error) &&
                 add_course(heat, "unused", STANDARD_BENCH_FISH, error) && run_heat(heat, error);
    if (sound) {
        claim_ratio(heat, "times as fast with rule_interval = 4", 0, 1, 1.5, 0);
        claim_ratio(heat, "time with unused rules, over that without", 2, 0, 0, 1.05);
    }
    return sound;
}

static bool on_the_reef(Heat *heat, ShoalError *error) {
    bool sound = add_course(heat, "uniform", STANDARD_BENCH_FISH, error) &&
                 add_course(heat, "reef", STANDARD_BENCH_FISH, error) && run_heat(heat, error);
    if (sound) {
        claim_ratio(heat, "time for reef, over that for uniform", 1, 0, 0, 2);
    }
    return sound;
}

static bool in_crowds(Heat *heat, ShoalError *error) {
    bool sound = add_course(heat, "uniform", CROWD, error) &&
                 add_course(heat, "point", CROWD, error) &&
                 add_course(heat, "clump", CROWD, error) && run_heat(heat, error);
    if (sound) {
        claim_ratio(heat, "ordinary steps for 200,000 fish from one point", 1, 0, 0, 30);
        claim_ratio(heat, "ordinary steps for 200,000 fish in a clump", 2, 0, 0, 30);
    }
    return sound;
}

static bool at_sea(Heat *heat, ShoalError *error) {
    bool sound = add_course(heat, "tank", STANDARD_BENCH_FISH, error) &&
                 add_course(heat, "sea", STANDARD_BENCH_FISH, error) && run_heat(heat, error);
    for (BackendKind backend = BACKEND_GPU; sound && backend <= BACKEND_CPU; backend++) {
        claim(heat, backend, "memory for a 10 km sea, over that for a tank",
              result_of(heat, 1, backend)->bytes_per_fish /
                  result_of(heat, 0, backend)->bytes_per_fish,
              0, 1.01);
    }
    return sound;
}

static bool at_scale(Heat *heat, ShoalError *error) {
    bool sound = add_course(heat, "uniform", STANDARD_BENCH_FISH, error) &&
                 add_course(heat, "uniform", LARGE, error) && run_heat(heat, error);
    if (sound) {
        claim_ratio(heat, "time a fish at 4 million, over that at 131,072", 1, 0, 0, 1.3);
        claim(heat, BACKEND_GPU, "bytes a fish at 4 million",
              result_of(heat, 1, BACKEND_GPU)->bytes_per_fish, 0, 200);
    }
    return sound;
}

static bool when_drawn(Heat *heat, ShoalError *error) {
    if (!add_course(heat, "tank", MILLION, error) || !add_course(heat, "draw", MILLION, error)) {
        return false;
    }
    heat->entrants[1] = race_entrant(heat->bench, &DRAW_ENTRANT, &heat->courses[1], BACKEND_GPU);
    heat->entrant_count = 2;
    bool sound = run_heat(heat, error);
    if (sound) {
        claim(heat, BACKEND_GPU, "time to draw a million fish, over that of their step",
              race_ratio(&heat->entrants[1], &heat->entrants[0]), 0, 1);
    }
    return sound;
}

bool targets_measure(Bench *bench, ShoalError *error) {
    static bool (*const HEATS[])(Heat *, ShoalError *) = {
        against_baseline, with_rules, on_the_reef, in_crowds, at_sea, at_scale, when_drawn};
    bool sound = true;
    for (size_t i = 0; sound && i < COUNT_OF(HEATS); i++) {
        Heat heat = {.bench = bench};
        sound = HEATS[i](&heat, error);
        for (size_t course = 0; course < heat.course_count; course++) {
            course_free(&heat.courses[course]);
        }
    }
    return sound;
}
