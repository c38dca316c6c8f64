// An exclusive prefix sum of 32-bit integers, in place on the GPU, in three passes for any count.
//
// Each work group sums a block of values, one work group scans those sums, and then each block is
// scanned from the sum before it. No work group ever waits for another.
#ifndef SHOAL_GL_SCAN_H
#define SHOAL_GL_SCAN_H

#include "gl/pass.h"

typedef struct {
    Program reduce, scan;
    uint32_t group_size;
    uint32_t runs, block_runs; // of 16 values, and of 16 blocks' sums
    Buffer values;             // the caller's to fill and to read
    Buffer block_sums;
    Buffer zero; // the sum of what comes before the first block
} Scan;

// The values that a scan of `count` overwrites. What lies beyond `count` changes no result.
uint32_t scan_padded_count(uint32_t count);

// After those, `values` has `spare` more that are left alone.
bool scan_create(Scan *scan, GlDevice *device, const char *label, uint32_t count, uint32_t spare,
                 uint32_t group_size, ShoalError *error);
void scan_resize(Scan *scan, GlDevice *device, const char *label, uint32_t count, uint32_t spare);
void scan_run(Scan *scan, GlDevice *device);
void scan_destroy(Scan *scan);

#endif
