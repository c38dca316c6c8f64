// Asking a world what its fish are doing, which changes no state. A backend other than the gpu
// needs world_mirror first.
#pragma once

#include "sim/world.h"

#include "glsl/inspect/layout.h"

extern const char *const FORCE_NAMES[RULE_COUNT];

typedef struct {
    uint32_t count;
    Inspection of[MAX_INSPECTIONS]; // in id order, and each one's neighbors from the nearest
} Inspections;

// Of the fish with that id, if it is present; or in a world of up to MAX_INSPECTIONS fish, of all.
// It waits for the GPU.
bool gpu_explain(World *world, uint32_t id, Inspections *inspections, ShoalError *error);
