// An exclusive prefix sum of 32-bit integers, in place on the GPU.
//
// Each work group sums a block of values, and those sums are the next level's values, until one
// block holds them all. Then each level is scanned, top down, starting from the sums above it.
// No work group ever waits for another.
#ifndef SHOAL_GL_SCAN_H
#define SHOAL_GL_SCAN_H

#include "gl/pass.h"

enum { MAX_SCAN_LEVELS = 8 };

typedef struct {
    Program reduce, scan;
    uint32_t levels;
    uint32_t runs[MAX_SCAN_LEVELS];
    Buffer values[MAX_SCAN_LEVELS]; // values[0] is the caller's to fill and to read
    Buffer zero;                    // the sum of what comes before the top level
} Scan;

// values[0] is a little longer than `count`. What lies in the rest changes no result.
bool scan_create(Scan *scan, GlDevice *device, const char *label, uint32_t count,
                 uint32_t group_size, ShoalError *error);
void scan_run(Scan *scan, GlDevice *device);
void scan_destroy(Scan *scan);

#endif
