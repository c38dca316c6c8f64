// Counts what Shoal asks of OpenGL and of the heap between two calls.
#pragma once

typedef struct {
    unsigned readbacks;   // calls that fetch data or wait for the GPU
    unsigned waits;       // those that do not follow a poll of a fence
    unsigned allocations; // of buffers' or of host memory
    unsigned programs;    // that are made
    unsigned max_groups;  // in one dispatch
    unsigned storage_bindings;
} Spied;

// OpenGL must be loaded.
void spy_begin(void);
Spied spy_end(void);
