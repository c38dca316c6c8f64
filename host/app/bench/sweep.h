// Runs one workload at several counts of fish.
#ifndef SHOAL_APP_BENCH_SWEEP_H
#define SHOAL_APP_BENCH_SWEEP_H

#include "app/bench/benchmark.h"
#include "base/text.h"

// The most fish of a workload that the bench's device and the host's memory hold.
bool sweep_capacity(const Bench *bench, const Workload *workload, uint32_t *capacity,
                    ShoalError *error);

// Returns the counts that the user named, or else the scene's own count. An empty list leaves the
// choice to `sweep`.
Numbers sweep_counts(const Workload *workload, Numbers named);

// Runs the workload at each of `counts`, where 0 means as many fish as fit. With no counts, the
// count rises until a run would take too long, or for `live`, until it has found the most fish that
// hold 60 frames a second. With no group sizes, each search uses its fastest.
bool sweep(Bench *bench, const Workload *workload, Numbers counts, Numbers group_sizes,
           ShoalError *error);

// Times the score's workloads on the gpu and sets the report's score. If they do not fit in memory,
// the report has no score.
bool sweep_score(Bench *bench, ShoalError *error);

#endif
