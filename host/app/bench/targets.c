// The ratios that Shoal promises, which `shoal bench --targets` measures.
#include "app/bench/benchmark.h"

#include "gl/device.h"

enum { MAX_CASES = 3, MAX_CLAIMS = 4 };
enum { STANDARD = STANDARD_BENCH_FISH, LARGE = 4000000, CROWD = 200000, MILLION = 1000000 };
enum { GPU = 1 << BACKEND_GPU, CPU = 1 << BACKEND_CPU, BOTH = GPU | CPU };

// Each is per fish. A ratio is the figure of the case `over`, divided by that of the case `under`.
typedef enum { TIME_RATIO, MEMORY_RATIO, BYTES } Measure;

typedef struct {
    unsigned backends;
    const char *text;
    Measure measure;
    size_t over, under;
    double least, most;
} TargetSpec;

// Cases that take turns in one run, and what is claimed of them.
typedef struct {
    struct {
        const char *workload;
        uint32_t fish;
    } cases[MAX_CASES];
    TargetSpec claims[MAX_CLAIMS];
} Plan;

// clang-format off
static const Plan PLANS[] = {
    {{{"uniform", STANDARD}, {"interval", STANDARD}, {"unused", STANDARD}},
     {{BOTH, "times as fast with rule_interval = 4", TIME_RATIO, 0, 1, .least = 1.5},
      {BOTH, "time with unused rules, over that without", TIME_RATIO, 2, 0, .most = 1.05}}},
    {{{"regroup-off", STANDARD}, {"regroup", STANDARD}},
     {{BOTH, "time with regroup = 1, over that without", TIME_RATIO, 1, 0, .most = 1.25}}},
    {{{"uniform", STANDARD}, {"reef", STANDARD}},
     {{BOTH, "time for reef, over that for uniform", TIME_RATIO, 1, 0, .most = 2}}},
    {{{"uniform", STANDARD}, {"bait-ball", STANDARD}, {"sardine-run", STANDARD}},
     {{GPU, "time for bait-ball, over that for uniform", TIME_RATIO, 1, 0, .most = 2},
      {GPU, "time for sardine-run, over that for uniform", TIME_RATIO, 2, 0, .most = 3.5},
      {CPU, "time for bait-ball, over that for uniform", TIME_RATIO, 1, 0, .most = 2},
      {CPU, "time for sardine-run, over that for uniform", TIME_RATIO, 2, 0, .most = 3}}},
    {{{"uniform", CROWD}, {"point", CROWD}, {"clump", CROWD}},
     {{BOTH, "ordinary steps for 200,000 sampled fish from one point", TIME_RATIO, 1, 0, .most = 30},
      {BOTH, "ordinary steps for 200,000 sampled fish in a clump", TIME_RATIO, 2, 0, .most = 30}}},
    {{{"tank", STANDARD}, {"sea", STANDARD}},
     {{BOTH, "memory for a 10 km sea, over that for a tank", MEMORY_RATIO, 1, 0, .most = 1.01}}},
    {{{"uniform", STANDARD}, {"uniform", LARGE}},
     {{BOTH, "time a fish at 4 million, over that at 131,072", TIME_RATIO, 1, 0, .most = 1.3},
      {GPU, "bytes a fish at 4 million", BYTES, 1, .most = 200}}},
};
// clang-format on

// Case i runs on each backend as contender 2 * i + backend. Other contenders may follow those.
typedef struct {
    size_t case_count;
    Workload workloads[MAX_CASES];
    BenchCase cases[MAX_CASES];
    Contender contenders[2 * MAX_CASES];
} TargetRun;

static bool add_case(TargetRun *comparison, const Bench *bench, const char *name, uint32_t fish,
                     ShoalError *error) {
    size_t i = comparison->case_count++;
    Workload *workload = &comparison->workloads[i];
    for (BackendKind backend = BACKEND_GPU; backend <= BACKEND_CPU; backend++) {
        comparison->contenders[2 * i + backend] =
            benchmark_contender(bench, &WORLD_CONTENDER, &comparison->cases[i], backend);
    }
    return workload_open(workload, (LoadOptions){.name = name}, (Location){name, 0}, error) &&
           bench_case_create(&comparison->cases[i], workload, fish, bench->options.threads, error);
}

static void comparison_free(TargetRun *comparison) {
    for (size_t i = 0; i < comparison->case_count; i++) {
        bench_case_free(&comparison->cases[i]);
        start_free(&comparison->workloads[i].source);
    }
}

static void add_target(Bench *bench, BackendKind backend, const char *text, double measured,
                       double least, double most) {
    Target *target = &bench->report->targets[bench->report->target_count++];
    *target = (Target){.measured = measured, .least = least, .most = most};
    snprintf(target->claim, sizeof target->claim, "%s: %s", BACKEND_NAMES[backend], text);
}

static double measure(const TargetRun *comparison, const TargetSpec *claim, BackendKind backend) {
    const Contender *over = &comparison->contenders[2 * claim->over + backend];
    const Contender *under = &comparison->contenders[2 * claim->under + backend];
    if (claim->measure == TIME_RATIO) {
        return benchmark_ratio(over, under);
    }
    return over->result->bytes_per_fish /
           (claim->measure == MEMORY_RATIO ? under->result->bytes_per_fish : 1);
}

static bool run_plan(Bench *bench, const Plan *plan, ShoalError *error) {
    TargetRun comparison = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < MAX_CASES && plan->cases[i].workload; i++) {
        ok = add_case(&comparison, bench, plan->cases[i].workload, plan->cases[i].fish, error);
    }
    ok = ok && benchmark_run(bench, comparison.contenders, 2 * comparison.case_count, error);
    for (const TargetSpec *claim = plan->claims; ok && claim < plan->claims + MAX_CLAIMS; claim++) {
        for (BackendKind backend = BACKEND_GPU; backend <= BACKEND_CPU; backend++) {
            if (claim->backends >> backend & 1) {
                add_target(bench, backend, claim->text, measure(&comparison, claim, backend),
                           claim->least, claim->most);
            }
        }
    }
    comparison_free(&comparison);
    return ok;
}

static bool against_baseline(Bench *bench, ShoalError *error) {
    enum { ON_GPU = BACKEND_GPU, TWO_THREADS = BACKEND_CPU, ONE_THREAD, BASELINE, CONTENDERS };
    TargetRun comparison = {0};
    Contender *all = comparison.contenders;
    bool ok = add_case(&comparison, bench, "uniform", STANDARD, error);
    all[ONE_THREAD] = all[TWO_THREADS];
    all[ONE_THREAD].options.threads = 1;
    all[TWO_THREADS].options.threads = 2;
    all[BASELINE] = benchmark_contender(bench, &BASELINE_CONTENDER, comparison.cases, BACKEND_GPU);
    ok = ok && benchmark_run(bench, all, CONTENDERS, error);
    if (ok) {
        const char *text = "times as fast as the baseline";
        add_target(bench, BACKEND_GPU, text, all[ON_GPU].result->times_baseline, 3, 0);
        if (bench->options.gpu.device->kind == DEVICE_SOFTWARE) {
            add_target(bench, BACKEND_CPU, text, all[TWO_THREADS].result->times_baseline, 6, 0);
        }
        add_target(bench, BACKEND_CPU, "times as fast on two threads as on one",
                   benchmark_ratio(&all[ONE_THREAD], &all[TWO_THREADS]), 1.7, 0);
    }
    comparison_free(&comparison);
    return ok;
}

static bool when_drawn(Bench *bench, ShoalError *error) {
    TargetRun comparison = {0};
    Contender *all = comparison.contenders;
    bool ok = add_case(&comparison, bench, "tank", MILLION, error) &&
              add_case(&comparison, bench, "draw", MILLION, error);
    all[1] = benchmark_contender(bench, &DRAW_CONTENDER, &comparison.cases[1], BACKEND_GPU);
    ok = ok && benchmark_run(bench, all, 2, error);
    if (ok) {
        add_target(bench, BACKEND_GPU, "time to draw a million fish, over that of their step",
                   benchmark_ratio(&all[1], &all[0]), 0, 1);
    }
    comparison_free(&comparison);
    return ok;
}

bool targets_measure(Bench *bench, ShoalError *error) {
    bool ok = against_baseline(bench, error);
    for (size_t i = 0; ok && i < COUNT_OF(PLANS); i++) {
        ok = run_plan(bench, &PLANS[i], error);
    }
    return ok && when_drawn(bench, error);
}
