// The cpu backend's insides, and its step.
#ifndef SHOAL_SIM_CPU_STEP_H
#define SHOAL_SIM_CPU_STEP_H

#include "sim/cpu/batch.h"

typedef struct {
    Backend backend;
    const Model *model;
    const Stages *stages;
    int threads;
    FishArrays now, next;
    Totals totals;

    // What one stage leaves for another.
    Bins bins;
    CoarseTable coarse;
    _Atomic uint64_t crowd_pairs; // counted so far
    Bid *bids;                    // by hunter
    bool *is_bitten;              // by old slot; all false between steps
} Cpu;

void cpu_step(Backend *backend);

#endif
