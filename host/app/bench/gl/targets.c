#include "app/bench/benchmark.h"

#include "gl/device.h"

enum { MAX_CASES = 3, LARGE = 4000000, CROWD = 200000, MILLION = 1000000 };

// Some cases, each run on gpu and on cpu: contender 2 * i + backend. Other contenders may follow
// them.
typedef struct {
    Bench *bench;
    size_t case_count, contender_count;
    Workload workloads[MAX_CASES];
    BenchCase cases[MAX_CASES];
    Contender contenders[2 * MAX_CASES + 2];
} Comparison;

static bool add_case(Comparison *comparison, const char *name, uint32_t fish, ShoalError *error) {
    Workload *workload = &comparison->workloads[comparison->case_count];
    BenchCase *bench_case = &comparison->cases[comparison->case_count++];
    for (BackendKind backend = BACKEND_GPU; backend <= BACKEND_CPU; backend++) {
        comparison->contenders[comparison->contender_count++] =
            benchmark_contender(comparison->bench, &WORLD_CONTENDER, bench_case, backend);
    }
    return workload_open(workload, (LoadOptions){.name = name}, (Location){name, 0}, error) &&
           bench_case_create(bench_case, workload, fish, comparison->bench->options.threads, error);
}

static bool run_comparison(Comparison *comparison, ShoalError *error) {
    return benchmark_run(comparison->bench, comparison->contenders, comparison->contender_count,
                         error);
}

static const Result *result_of(const Comparison *comparison, size_t bench_case,
                               BackendKind backend) {
    return comparison->contenders[2 * bench_case + backend].result;
}

static void claim(Comparison *comparison, BackendKind backend, const char *text, double measured,
                  double least, double most) {
    Report *report = comparison->bench->report;
    Target *target = &report->targets[report->target_count++];
    *target = (Target){.measured = measured, .least = least, .most = most};
    snprintf(target->claim, sizeof target->claim, "%s: %s", BACKEND_NAMES[backend], text);
}

// The time a fish on one case over that on another.
static double ratio_of(const Comparison *comparison, BackendKind backend, size_t over,
                       size_t under) {
    return benchmark_ratio(&comparison->contenders[2 * over + backend],
                           &comparison->contenders[2 * under + backend]);
}

// That ratio, for both backends.
static void claim_ratio(Comparison *comparison, const char *text, size_t over, size_t under,
                        double least, double most) {
    for (BackendKind backend = BACKEND_GPU; backend <= BACKEND_CPU; backend++) {
        claim(comparison, backend, text, ratio_of(comparison, backend, over, under), least, most);
    }
}

static bool against_baseline(Comparison *comparison, ShoalError *error) {
    if (!add_case(comparison, "uniform", STANDARD_BENCH_FISH, error)) {
        return false;
    }
    Contender *alone = &comparison->contenders[comparison->contender_count++];
    *alone =
        benchmark_contender(comparison->bench, &WORLD_CONTENDER, comparison->cases, BACKEND_CPU);
    alone->options.threads = 1;
    comparison->contenders[BACKEND_CPU].options.threads = 2;
    comparison->contenders[comparison->contender_count++] =
        benchmark_contender(comparison->bench, &BASELINE_CONTENDER, comparison->cases, BACKEND_GPU);
    if (!run_comparison(comparison, error)) {
        return false;
    }
    const Result *cpu = result_of(comparison, 0, BACKEND_CPU);
    claim(comparison, BACKEND_GPU, "times as fast as the baseline",
          result_of(comparison, 0, BACKEND_GPU)->times_baseline, 3, 0);
    if (comparison->bench->options.gpu.device->kind == DEVICE_SOFTWARE) {
        claim(comparison, BACKEND_CPU, "times as fast as the baseline", cpu->times_baseline, 6, 0);
    }
    claim(comparison, BACKEND_CPU, "times as fast on two threads as on one",
          benchmark_ratio(alone, &comparison->contenders[BACKEND_CPU]), 1.7, 0);
    return true;
}

static bool with_rules(Comparison *comparison, ShoalError *error) {
    bool ok = add_case(comparison, "uniform", STANDARD_BENCH_FISH, error) &&
              add_case(comparison, "interval", STANDARD_BENCH_FISH, error) &&
              add_case(comparison, "unused", STANDARD_BENCH_FISH, error) &&
              run_comparison(comparison, error);
    if (ok) {
        claim_ratio(comparison, "times as fast with rule_interval = 4", 0, 1, 1.5, 0);
        claim_ratio(comparison, "time with unused rules, over that without", 2, 0, 0, 1.05);
    }
    return ok;
}

static bool when_regrouping(Comparison *comparison, ShoalError *error) {
    bool ok = add_case(comparison, "regroup-off", STANDARD_BENCH_FISH, error) &&
              add_case(comparison, "regroup", STANDARD_BENCH_FISH, error) &&
              run_comparison(comparison, error);
    if (ok) {
        claim_ratio(comparison, "time with regroup = 1, over that without", 1, 0, 0, 1.25);
    }
    return ok;
}

static bool on_the_reef(Comparison *comparison, ShoalError *error) {
    bool ok = add_case(comparison, "uniform", STANDARD_BENCH_FISH, error) &&
              add_case(comparison, "reef", STANDARD_BENCH_FISH, error) &&
              run_comparison(comparison, error);
    if (ok) {
        claim_ratio(comparison, "time for reef, over that for uniform", 1, 0, 0, 2);
    }
    return ok;
}

static bool in_scenes(Comparison *comparison, ShoalError *error) {
    bool ok = add_case(comparison, "uniform", STANDARD_BENCH_FISH, error) &&
              add_case(comparison, "bait-ball", STANDARD_BENCH_FISH, error) &&
              add_case(comparison, "sardine-run", STANDARD_BENCH_FISH, error) &&
              run_comparison(comparison, error);
    static const double MOST[][2] = {[BACKEND_GPU] = {2, 3.5}, [BACKEND_CPU] = {2, 3}};
    for (BackendKind backend = BACKEND_GPU; ok && backend <= BACKEND_CPU; backend++) {
        claim(comparison, backend, "time for bait-ball, over that for uniform",
              ratio_of(comparison, backend, 1, 0), 0, MOST[backend][0]);
        claim(comparison, backend, "time for sardine-run, over that for uniform",
              ratio_of(comparison, backend, 2, 0), 0, MOST[backend][1]);
    }
    return ok;
}

static bool in_crowds(Comparison *comparison, ShoalError *error) {
    bool ok = add_case(comparison, "uniform", CROWD, error) &&
              add_case(comparison, "point", CROWD, error) &&
              add_case(comparison, "clump", CROWD, error) && run_comparison(comparison, error);
    if (ok) {
        claim_ratio(comparison, "ordinary steps for 200,000 sampled fish from one point", 1, 0, 0,
                    30);
        claim_ratio(comparison, "ordinary steps for 200,000 sampled fish in a clump", 2, 0, 0, 30);
    }
    return ok;
}

static bool at_sea(Comparison *comparison, ShoalError *error) {
    bool ok = add_case(comparison, "tank", STANDARD_BENCH_FISH, error) &&
              add_case(comparison, "sea", STANDARD_BENCH_FISH, error) &&
              run_comparison(comparison, error);
    for (BackendKind backend = BACKEND_GPU; ok && backend <= BACKEND_CPU; backend++) {
        claim(comparison, backend, "memory for a 10 km sea, over that for a tank",
              result_of(comparison, 1, backend)->bytes_per_fish /
                  result_of(comparison, 0, backend)->bytes_per_fish,
              0, 1.01);
    }
    return ok;
}

static bool at_scale(Comparison *comparison, ShoalError *error) {
    bool ok = add_case(comparison, "uniform", STANDARD_BENCH_FISH, error) &&
              add_case(comparison, "uniform", LARGE, error) && run_comparison(comparison, error);
    if (ok) {
        claim_ratio(comparison, "time a fish at 4 million, over that at 131,072", 1, 0, 0, 1.3);
        claim(comparison, BACKEND_GPU, "bytes a fish at 4 million",
              result_of(comparison, 1, BACKEND_GPU)->bytes_per_fish, 0, 200);
    }
    return ok;
}

static bool when_drawn(Comparison *comparison, ShoalError *error) {
    if (!add_case(comparison, "tank", MILLION, error) ||
        !add_case(comparison, "draw", MILLION, error)) {
        return false;
    }
    comparison->contenders[1] =
        benchmark_contender(comparison->bench, &DRAW_CONTENDER, &comparison->cases[1], BACKEND_GPU);
    comparison->contender_count = 2;
    bool ok = run_comparison(comparison, error);
    if (ok) {
        claim(comparison, BACKEND_GPU, "time to draw a million fish, over that of their step",
              benchmark_ratio(&comparison->contenders[1], &comparison->contenders[0]), 0, 1);
    }
    return ok;
}

bool targets_measure(Bench *bench, ShoalError *error) {
    static bool (*const COMPARISONS[])(Comparison *, ShoalError *) = {
        against_baseline, with_rules, when_regrouping, on_the_reef, in_scenes,
        in_crowds,        at_sea,     at_scale,        when_drawn};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(COMPARISONS); i++) {
        Comparison comparison = {.bench = bench};
        ok = COMPARISONS[i](&comparison, error);
        for (size_t bench_case = 0; bench_case < comparison.case_count; bench_case++) {
            bench_case_free(&comparison.cases[bench_case]);
            workload_close(&comparison.workloads[bench_case]);
        }
    }
    return ok;
}
