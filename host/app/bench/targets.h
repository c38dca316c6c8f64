// What Shoal promises of its speed, each as a ratio between contenders of one run.
#ifndef SHOAL_APP_BENCH_TARGETS_H
#define SHOAL_APP_BENCH_TARGETS_H

#include "app/bench/benchmark.h"

// Adds the results and the targets to the report. The bench has a device and both backends.
bool targets_measure(Bench *bench, ShoalError *error);

#endif
