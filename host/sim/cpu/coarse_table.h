// The table of glsl/model/coarse_grid.h, which lanes/deposit.c fills.
#ifndef SHOAL_SIM_CPU_COARSE_TABLE_H
#define SHOAL_SIM_CPU_COARSE_TABLE_H

#include "sim/model/model.h"

#include <stdatomic.h>

// Each has Model.coarse_slots.
typedef struct {
    _Atomic uint32_t *keys;
    CoarseSums *cells;
} CoarseTable;

static inline uint32_t coarse_key(CoarseTable table, uint32_t slot) {
    return atomic_load_explicit(&table.keys[slot], memory_order_relaxed);
}

static inline CoarseSums coarse_sums(CoarseTable table, uint32_t slot) {
    return table.cells[slot];
}

#endif
