#include "bench/sweep.h"

#include "bench/machine.h"

#if SHOAL_GL
#include "sim/gpu.h"
#endif

#include <math.h>
#include <omp.h>

static const Numbers WIDE = {
    7, {2048, 16384, STANDARD_BENCH_FISH, 1 << 20, 1 << 22, 1 << 24, 1 << 26}};
static const Numbers NARROW = {2, {STANDARD_BENCH_FISH, 1 << 20}};

// A count is left out if it would take longer than this, and the baseline if one of its steps
// would.
static const double WIDE_SECONDS = 40;
static const double NARROW_SECONDS = 8;
static const double MOST_BASELINE_MS = 500;

bool sweep_capacity(const Bench *bench, const Workload *workload, uint32_t *capacity,
                    ShoalError *error) {
    *capacity = machine_most_fish();
    Scene *scene = workload_scene(workload, *capacity, error);
#if SHOAL_GL
    if (scene && bench->options.gpu.device) {
        // Other species, and the layers that they need, take a little.
        uint32_t most = gpu_capacity(bench->options.gpu.device, scene) / scene->species_count;
        *capacity = most < *capacity ? most : *capacity;
    }
#endif
    (void)bench;
    bool sound = scene != NULL;
    scene_free(scene);
    return sound;
}

static size_t line_up(const Bench *bench, const Course *course, Numbers group_sizes,
                      bool with_baseline, Entrant *entrants) {
    size_t count = 0;
    bool draws = course->workload->drawn_at != QUALITY_AUTO;
#if SHOAL_GL
    const EntrantType *types[] = {draws ? &DRAW_ENTRANT : &WORLD_ENTRANT, &BASELINE_ENTRANT};
    for (size_t type = bench->backends[BACKEND_GPU] ? 0 : 1; type < (with_baseline ? 2U : 1U);
         type++) {
        for (size_t i = 0; bench->options.gpu.device && i < (draws ? 1 : group_sizes.count); i++) {
            entrants[count] = race_entrant(bench, types[type], course, BACKEND_GPU);
            entrants[count++].options.gpu.group_size = group_sizes.of[i];
        }
    }
#endif
    (void)group_sizes, (void)with_baseline;
    if (bench->backends[BACKEND_CPU] && !draws) {
        entrants[count++] = race_entrant(bench, &WORLD_ENTRANT, course, BACKEND_CPU);
    }
    return count;
}

static bool run_count(Bench *bench, const Workload *workload, uint32_t fish, Numbers group_sizes,
                      bool with_baseline, ShoalError *error) {
    Course course;
    Entrant entrants[2 * MOST_LISTED_NUMBERS + 1];
    bool sound =
        course_create(&course, workload, fish, bench->options.threads, error) &&
        race(bench, entrants, line_up(bench, &course, group_sizes, with_baseline, entrants), error);
    course_free(&course);
    return sound;
}

static bool rise(Bench *bench, const Workload *workload, uint32_t capacity, Numbers group_sizes,
                 ShoalError *error) {
    Numbers counts = workload->has_baseline ? WIDE : NARROW;
    double patience = workload->has_baseline ? WIDE_SECONDS : NARROW_SECONDS;
    double last_fish = 1;
    double last_seconds = 0;
    for (size_t i = 0; i < counts.count && last_fish < capacity; i++) {
        double fish = fmin(counts.of[i], capacity);
        if (fish > STANDARD_BENCH_FISH && last_seconds * fish / last_fish > patience) {
            break;
        }
        const Result *baseline = report_best(bench->report, workload->name, "baseline", last_fish);
        bool with_baseline = workload->has_baseline &&
                             (fish <= STANDARD_BENCH_FISH ||
                              (baseline && baseline->ms * fish / last_fish <= MOST_BASELINE_MS));
        double start = omp_get_wtime();
        if (!run_count(bench, workload, (uint32_t)fish, group_sizes, with_baseline, error)) {
            return false;
        }
        last_seconds = omp_get_wtime() - start - 2 * bench->seconds; // which does not grow
        last_fish = fish;
    }
    return true;
}

bool sweep(Bench *bench, const Workload *workload, Numbers counts, Numbers group_sizes,
           ShoalError *error) {
    uint32_t capacity = 0;
    if (group_sizes.count == 0) {
        group_sizes = (Numbers){1, {DEFAULT_GROUP_SIZE}};
    }
    bool sound = sweep_capacity(bench, workload, &capacity, error) &&
                 (counts.count > 0 || rise(bench, workload, capacity, group_sizes, error));
    for (size_t i = 0; sound && i < counts.count; i++) {
        sound = run_count(bench, workload, counts.of[i] ? counts.of[i] : capacity, group_sizes,
                          workload->has_baseline, error);
    }
    return sound;
}
