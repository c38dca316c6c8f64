// Timing. Entrants take turns, so whatever else the machine is doing slows them all alike.
#ifndef SHOAL_APP_BENCH_BENCHMARK_H
#define SHOAL_APP_BENCH_BENCHMARK_H

#include "app/bench/contender.h"

typedef struct {
    Report *report;
    WorldOptions options; // with no device, only the cpu runs
    bool backends[2];     // by BackendKind: whether it runs
    double seconds;       // that an entrant is timed for, unless three repeats take longer
    int width, height;    // of the frames of `live`
    double setup_seconds; // that races have spent compiling and tuning
    void (*show)(const Result *result); // may be NULL
} Bench;

// Adds a result for each entrant to the report, and fails if one's work was wrong.
bool race(Bench *bench, Entrant *entrants, size_t count, ShoalError *error);

// After their race, one entrant's time a fish over another's: the median over their turns.
double race_ratio(const Entrant *over, const Entrant *under);

// One with the bench's options.
Entrant race_entrant(const Bench *bench, const EntrantType *type, const Course *course,
                     BackendKind backend);

#endif
