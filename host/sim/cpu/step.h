// The cpu backend's internal state, and its step.
#ifndef SHOAL_SIM_CPU_STEP_H
#define SHOAL_SIM_CPU_STEP_H

#include "sim/cpu/batch.h"

typedef struct {
    HostBackend host;
    const Stages *stages;
    int threads;

    // What one stage leaves for another.
    Bins bins;
    CoarseTable coarse;
    _Atomic uint64_t crowd_pairs; // counted so far
    Bid *bids;                    // by hunter
    bool *is_bitten;              // by old slot; all false between steps
    void *scratch[10];            // all of those arrays, for freeing
    size_t scratch_count;
} Cpu;

void cpu_step(Backend *backend);

#endif
