// The cpu backend's neighbor loop: the twin of glsl/sim/search.glsl, which explains the walk.
#ifndef SHOAL_SIM_CPU_SEARCH_H
#define SHOAL_SIM_CPU_SEARCH_H

#include "sim/bins.h"

#include "glsl/sim/watch.h"

typedef struct {
    const Bins *bins;
    Slotted fish; // as they were binned
    const Species *species;
    const Relation *relation;
    const Swimmer *swimmer;
    uint32_t slot; // the swimmer's own, in `bins`
} Search;

typedef struct {
    Neighborhood near;
    Offer offer;
} Found;

// Adds to `found` and `effort`.
void cpu_search(const Search *search, Found *found, Effort *effort);

#endif
