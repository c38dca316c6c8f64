// The gpu backend's insides, and its step.
#ifndef SHOAL_SIM_GPU_STEP_H
#define SHOAL_SIM_GPU_STEP_H

#include "gl/scan.h"
#include "sim/backend.h"

// Each is the shader of that name in glsl/sim.
typedef enum {
    STAGE_CLEAR,
    STAGE_COUNT,
    STAGE_SCATTER,
    STAGE_WATCH,
    STAGE_CLAIM,
    STAGE_PICK,
    STAGE_SCHOOL,
    STAGE_MOVE,
    STAGE_ORIENT,
    STAGE_KINDS,
} Stage;

// A buffer for a feature that the scene does not use has next to no size.
typedef struct {
    Backend backend;
    GlDevice *device;
    const Model *model;
    Program programs[STAGE_KINDS];

    Buffer species, grids, relations, sea; // the model's
    Buffer motions[2], bodies[2], minds[2];
    int now; // which of each pair holds the latest state
    Buffer totals;

    // What one pass leaves for another.
    Scan buckets; // each bucket's size, and once scanned, its first slot
    Buffer ranks; // and once the fish are scattered, the list of those that are due
    Buffer sampled, sources, records, due_counts, steerings, alerts, quarries;
} Gpu;

// Sends what model_seek changes.
void gpu_upload_model(Gpu *gpu);

void gpu_step(Backend *backend);

#endif
