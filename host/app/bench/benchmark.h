// Timing. Contenders take turns, so whatever else the machine is doing slows them all alike.
#ifndef SHOAL_APP_BENCH_BENCHMARK_H
#define SHOAL_APP_BENCH_BENCHMARK_H

#include "app/bench/contender.h"

typedef struct {
    Report *report;
    WorldOptions options; // with no device, only the cpu runs
    bool backends[2];     // by BackendKind: whether it runs
    double seconds;       // that a contender is timed for, unless three repeats take longer
    int width, height;    // of the frames of `live`
    double setup_seconds; // that races have spent compiling and tuning
    void (*show)(FILE *file, const Result *result); // may be NULL
} Bench;

// Adds a result for each contender to the report, and fails if one's work was wrong.
bool benchmark_run(Bench *bench, Contender *contenders, size_t count, ShoalError *error);

// After their run, one contender's time a fish over another's: the median over their turns.
double benchmark_ratio(const Contender *over, const Contender *under);

// The mean of the longest 1% of some times, rounded up to a whole number of them. It sorts them.
double benchmark_slowest_percent(double *times, size_t count);

// One with the bench's options.
Contender benchmark_contender(const Bench *bench, const ContenderType *type,
                              const BenchCase *bench_case, BackendKind backend);

// Measures what Shoal promises of its speed, each as a ratio between contenders of one run, and
// adds the results and the targets to the report. The bench has a device and both backends.
bool targets_measure(Bench *bench, ShoalError *error);

#endif
