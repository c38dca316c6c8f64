// Asking a world on the gpu backend what its fish are doing. None of this changes its state.
#ifndef SHOAL_SIM_GPU_INSPECT_H
#define SHOAL_SIM_GPU_INSPECT_H

#include "sim/world.h"

#include "glsl/inspect/layout.h"

extern const char *const FORCE_NAMES[FORCE_KINDS];

typedef struct {
    uint32_t count;
    Inspection of[MAX_INSPECTIONS]; // in id order, and each one's neighbors from the nearest
} Inspections;

// Of the fish with that id, if it is present; or in a world of up to MAX_INSPECTIONS fish, of all.
// It waits for the GPU.
bool gpu_explain(World *world, uint32_t id, Inspections *inspections, ShoalError *error);

typedef struct {
    float polarization, milling;
} Order;

enum { MAX_ORDERED = 8192 };

// As in sim/analysis/stats.h. A species of over MAX_ORDERED fish is sampled. Neither call waits:
// the second is true once, when the answer to the latest request has come.
bool gpu_request_order(World *world, uint32_t species, ShoalError *error);
bool gpu_collect_order(World *world, Order *order);

#endif
