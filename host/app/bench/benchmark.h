// Times a set of contenders. They take turns, so other load on the machine slows them all alike.
#ifndef SHOAL_APP_BENCH_BENCHMARK_H
#define SHOAL_APP_BENCH_BENCHMARK_H

#include "app/bench/contender.h"

typedef struct {
    Report *report;
    WorldOptions options; // without a device, only the cpu backend runs
    bool backends[2];     // whether each BackendKind runs
    double seconds;       // how long each contender is timed, unless three repeats take longer
    int width, height;    // of the frames of `live`
    double setup_seconds; // the time spent so far on compiling and tuning
    void (*show)(FILE *file, const Result *result); // prints each result; may be NULL
} Bench;

// Adds a result for each contender to the report. Fails if a contender computed a wrong step.
bool benchmark_run(Bench *bench, Contender *contenders, size_t count, ShoalError *error);

// The ratio of two contenders' times per fish, as the median over the turns of their run.
double benchmark_ratio(const Contender *over, const Contender *under);

// The mean of the longest 1% of `times`, and of at least one. Sorts `times` in place.
double benchmark_slowest_percent(double *times, size_t count);

// Returns a contender that has the bench's options, ready for benchmark_run.
Contender benchmark_contender(const Bench *bench, const ContenderType *type,
                              const BenchCase *bench_case, BackendKind backend);

// Measures what Shoal promises of its speed, each as a ratio between contenders of one run, and
// adds the results and the targets to the report. The bench has a device and both backends.
bool targets_measure(Bench *bench, ShoalError *error);

#endif
