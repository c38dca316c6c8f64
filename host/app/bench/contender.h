// A contender is one thing that the benchmark times: a world's steps, the baseline's steps, a
// renderer's frames, or steps and frames together.
#ifndef SHOAL_APP_BENCH_CONTENDER_H
#define SHOAL_APP_BENCH_CONTENDER_H

#include "app/bench/report.h"
#include "app/bench/workload.h"
#include "sim/world.h"

typedef struct Contender Contender;

typedef struct {
    bool (*create)(Contender *contender, ShoalError *error);
    bool (*rewind)(Contender *contender, ShoalError *error);              // returns to the start
    bool (*run)(Contender *contender, uint32_t steps, ShoalError *error); // waits for the steps
    bool (*describe)(Contender *contender, ShoalError *error); // all results but the times
    bool (*verify)(Contender *contender, ShoalError *error);   // may be NULL
    void (*destroy)(Contender *contender);                     // also after a failure
} ContenderType;

extern const ContenderType WORLD_CONTENDER, BASELINE_CONTENDER, DRAW_CONTENDER, LIVE_CONTENDER;

enum { MAX_REPEATS = 21 };

struct Contender {
    // The caller sets these.
    const ContenderType *type;
    const BenchCase *bench_case;
    WorldOptions options;
    int width, height; // of LIVE_CONTENDER's frames

    // benchmark_run sets these.
    Result *result;
    World *world;   // NULL for the baseline
    void *own;      // state that belongs to the type
    uint32_t taken; // steps since it was last rewound
    uint32_t taken_in_all;
    double seconds[MAX_REPEATS]; // the mean time of a step in each repeat
};

#endif
