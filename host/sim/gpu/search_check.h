// Holds a compiled search against the cpu backend, on a few hundred fish of the scene at hand.
#ifndef SHOAL_SIM_GPU_SEARCH_CHECK_H
#define SHOAL_SIM_GPU_SEARCH_CHECK_H

#include "sim/gpu/search.h"

typedef struct SearchCheck SearchCheck;

// Keeps nothing of `model` or its scene.
SearchCheck *search_check_create(const Model *model, GlDevice *device, ShoalError *error);
void search_check_destroy(SearchCheck *check);

// Does not wait. One runs at a time.
void search_check_start(SearchCheck *check, const GpuSearch *search);

// True once, when the answer has come.
bool search_check_collect(SearchCheck *check, bool *agrees);

#endif
