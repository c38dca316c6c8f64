// The cpu backend's insides, and its step.
#ifndef SHOAL_SIM_CPU_STEP_H
#define SHOAL_SIM_CPU_STEP_H

#include "sim/cpu/batch.h"

// The twin of HuntTarget. With 64-bit atomics, one round settles both claim and id.
typedef struct {
    _Atomic uint64_t bid;
    uint32_t slot;
} Best;

typedef struct {
    Backend backend;
    const Model *model;
    const Stages *stages;
    int threads;
    FishArrays now, next;
    Totals totals;

    // What one stage leaves for another.
    Bins bins;
    SightTable sight;
    Alert *alerts; // by new slot
    Best *hunt_targets;
} Cpu;

void cpu_step(Backend *backend);

#endif
