// An exclusive prefix sum of 32-bit integers, in place on the GPU, in three passes for any count.
//
// Each work group sums a block of values, one work group scans those sums, and then each block is
// scanned from the sum before it. No work group ever waits for another. This is the
// reduce-then-scan of Merrill and Grimshaw, "Parallel Scan for Stream Architectures", 2009.
#pragma once

#include "gl/pass.h"

typedef struct {
    Program reduce, scan;
    uint32_t group_size;
    uint32_t runs, block_runs; // how many runs of 16 values there are, and of 16 block sums
    Buffer values;             // the caller's to fill and to read
    Buffer block_sums;
    Buffer zero; // the sum of what comes before the first block
} Scan;

// A scan overwrites `count` values, rounded up to a multiple of 16. That padding changes no result.
// After it, `values` has `spare` more that the scan leaves alone.
bool scan_create(Scan *scan, GlDevice *device, const char *label, uint32_t count, uint32_t spare,
                 uint32_t group_size, ShoalError *error);
void scan_resize(Scan *scan, GlDevice *device, const char *label, uint32_t count, uint32_t spare);
void scan_run(Scan *scan, GlDevice *device);
void scan_destroy(Scan *scan);
