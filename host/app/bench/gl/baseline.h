// The textbook step of glsl/baseline, for a scene of one species in a wrapping cube.
#ifndef SHOAL_APP_BENCH_GL_BASELINE_H
#define SHOAL_APP_BENCH_GL_BASELINE_H

#include "gl/scan.h"
#include "sim/backend.h"
#include "sim/state.h"

typedef struct {
    GlDevice *device;
    const Scene *scene;
    uint32_t count;
    Program count_program, scatter_program, flock_programs[FETCH_KINDS];
    uint32_t fetch; // with which the next steps read their neighbors
    Buffer book, ranks;
    Buffer positions[2], velocities[2]; // the state, and its copy in cell order
    Scan cells;
} Baseline;

// Borrows `scene`. Call baseline_destroy even after a failure.
bool baseline_create(Baseline *baseline, GlDevice *device, const Scene *scene, uint32_t group_size,
                     ShoalError *error);
void baseline_destroy(Baseline *baseline);

// `state` has the scene's count of fish.
bool baseline_write(Baseline *baseline, const State *state, ShoalError *error);
void baseline_step(Baseline *baseline);

// Means over the fish, in the last step.
bool baseline_read(Baseline *baseline, double *neighbors, double *candidates, ShoalError *error);

size_t baseline_bytes(const Baseline *baseline);

#endif
