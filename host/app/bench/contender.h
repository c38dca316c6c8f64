// One thing to be timed: a world's steps, the baseline's, a renderer's frames, or steps with
// frames.
#ifndef SHOAL_APP_BENCH_CONTENDER_H
#define SHOAL_APP_BENCH_CONTENDER_H

#include "app/bench/report.h"
#include "app/bench/workload.h"
#include "sim/world.h"

typedef struct Contender Contender;

typedef struct {
    bool (*create)(Contender *contender, ShoalError *error);
    bool (*rewind)(Contender *contender, ShoalError *error);              // to the case's start
    bool (*run)(Contender *contender, uint32_t steps, ShoalError *error); // and waits for them
    bool (*describe)(Contender *contender, ShoalError *error); // fills in what is no time
    bool (*verify)(Contender *contender, ShoalError *error);   // may be NULL
    void (*destroy)(Contender *contender);                     // also after a failure
} ContenderType;

extern const ContenderType WORLD_CONTENDER, BASELINE_CONTENDER, DRAW_CONTENDER, LIVE_CONTENDER;

enum { MAX_REPEATS = 21 };

struct Contender {
    // These are given.
    const ContenderType *type;
    const BenchCase *bench_case;
    WorldOptions options;
    int width, height; // of LIVE_CONTENDER's frames

    Result *result;
    World *world;   // NULL for the baseline
    void *own;      // the type's
    uint32_t taken; // steps since it was last rewound
    uint32_t taken_in_all;
    double seconds[MAX_REPEATS]; // a step
};

#endif
