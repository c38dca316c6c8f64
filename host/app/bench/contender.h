// One thing to be timed: a world's steps, the baseline's, a renderer's frames, or steps with
// frames.
#ifndef SHOAL_APP_BENCH_CONTENDER_H
#define SHOAL_APP_BENCH_CONTENDER_H

#include "app/bench/report.h"
#include "app/bench/workload.h"
#include "sim/world.h"

typedef struct Entrant Entrant;

typedef struct {
    bool (*create)(Entrant *entrant, ShoalError *error);
    bool (*rewind)(Entrant *entrant, ShoalError *error);              // to the course's start
    bool (*run)(Entrant *entrant, uint32_t steps, ShoalError *error); // and waits for them
    bool (*describe)(Entrant *entrant, ShoalError *error);            // fills in what is no time
    bool (*verify)(Entrant *entrant, ShoalError *error);              // may be NULL
    void (*destroy)(Entrant *entrant);                                // also after a failure
} EntrantType;

extern const EntrantType WORLD_ENTRANT, BASELINE_ENTRANT, DRAW_ENTRANT, LIVE_ENTRANT;

enum { MOST_REPEATS = 21 };

struct Entrant {
    // These are given.
    const EntrantType *type;
    const Course *course;
    WorldOptions options;
    int width, height; // of LIVE_ENTRANT's frames

    Result *result;
    World *world; // NULL for the baseline
    void *own;    // the type's
    uint32_t taken;
    double seconds[MOST_REPEATS]; // a step
};

#endif
