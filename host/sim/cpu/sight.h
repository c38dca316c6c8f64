// The table of glsl/model/regroup.h, which lanes/sight.c fills.
#ifndef SHOAL_SIM_CPU_SIGHT_H
#define SHOAL_SIM_CPU_SIGHT_H

#include "sim/model/model.h"

#include <stdatomic.h>

// Each has Model.sight_slots.
typedef struct {
    _Atomic uint32_t *keys;
    SightSums *cells;
} SightTable;

static inline uint32_t sight_key(SightTable table, uint32_t slot) {
    return atomic_load_explicit(&table.keys[slot], memory_order_relaxed);
}

static inline SightSums sight_sums(SightTable table, uint32_t slot) {
    return table.cells[slot];
}

#endif
