// The cpu backend's counting sort: the same passes as glsl/sim/{clear,count,scan,scatter}.comp.
#ifndef SHOAL_SIM_BINS_H
#define SHOAL_SIM_BINS_H

#include "sim/backend.h"

enum { LANES = 16 }; // 32-bit numbers in the widest vector

// Record by fields. Each array has LANES to spare, so that a vector can start at any slot.
typedef struct {
    int *x, *y, *z;
    uint32_t *bearing;
} Records;

typedef struct {
    uint32_t *ranks;        // by entry, the order of arrival in its bucket
    uint32_t *bucket_start; // a bucket's first slot; one more entry ends the last bucket
    uint32_t *sampled;      // see sample_counter in glsl/sim/grid.h
    uint32_t *source;       // by new slot, the old slot
    Records records;        // by new slot
} Bins;

bool bins_allocate(Bins *bins, const Model *model, ShoalError *error);
void bins_free(Bins *bins);

// Every thread of an OpenMP team calls this together.
void bins_sort(Bins *bins, const Model *model, Slotted fish);

#endif
