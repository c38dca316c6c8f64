// One neighbor search, compiled for a scene.
#ifndef SHOAL_SIM_GPU_SEARCH_H
#define SHOAL_SIM_GPU_SEARCH_H

#include "gl/program.h"
#include "sim/backend.h"

typedef struct {
    SearchChoice choice;
    Program school;
} GpuSearch;

// The warning for a search that cannot be used, with its name.
#define SEARCH_LEFT_OUT "the neighbor search %s is left out"

// The FEATURES that a search is compiled with, under its RULES. Two models that agree in these can
// share a search.
uint64_t gpu_search_features(const Model *model);

// After a failure there is nothing to destroy.
bool gpu_search_load(GpuSearch *search, const GlDevice *device, const Model *model,
                     SearchChoice choice, ShoalError *error);
void gpu_search_destroy(GpuSearch *search);

#endif
