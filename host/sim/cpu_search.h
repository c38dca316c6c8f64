// The cpu backend's neighbor loop: the twin of glsl/sim/search.glsl, which explains the walk.
#ifndef SHOAL_SIM_CPU_SEARCH_H
#define SHOAL_SIM_CPU_SEARCH_H

#include "sim/bins.h"

#include "glsl/sim/neighbors.h"

// `slot` is the fish's own, in `bins`.
Search cpu_search(const Bins *bins, const Species *species, const Swimmer *fish, uint32_t slot);

#endif
