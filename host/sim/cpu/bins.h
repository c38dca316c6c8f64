// The fish by cell, as lanes/sort.c leaves them.
#ifndef SHOAL_SIM_CPU_BINS_H
#define SHOAL_SIM_CPU_BINS_H

#include "sim/backend.h"

enum { MAX_LANES = 16 };                // 32-bit numbers in the widest vector
enum { LANES_AT_ONCE = 2 * MAX_LANES }; // in a loop that interleaves two vectors

enum { CHUNK_LENGTH = 32 }; // rough positions that are read at once, from any slot

typedef struct {
    uint32_t *ranks;        // by entry, the order of arrival in its bucket
    uint32_t *bucket_start; // and then the samples' counters: see sim/model/layers.h
    uint32_t *source;       // by new slot, the old slot
    Record *records;        // by new slot, and LANES_AT_ONCE more that a loop may read
    int16_t *rough;         // their positions again: all x, all y, all z. See lanes/sift.h
    size_t rough_stride;
    uint32_t *thread_sums; // of the buckets that each thread scans
    uint32_t fullest_row;  // the most fish in any buckets that one fish searches in a row
} Bins;

bool bins_allocate(Bins *bins, const Model *model, int threads, ShoalError *error);
size_t bins_bytes(const Model *model);
void bins_free(Bins *bins);

#endif
