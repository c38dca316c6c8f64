// The twins of glsl/sim/sight.comp and regroup.comp.
#ifndef SHOAL_SIM_CPU_REGROUP_H
#define SHOAL_SIM_CPU_REGROUP_H

#include "sim/cpu/batch.h"

// Each has Model.sight_slots.
typedef struct {
    _Atomic uint32_t *keys;
    SightSums *cells;
} SightTable;

// For all threads of a parallel region, which must meet a barrier before the table is read.
void sight_fill(SightTable table, const Model *model, const Motion *motions);

void regroup_batch(SightTable table, const Batch *batch, Columns *steerings);

#endif
