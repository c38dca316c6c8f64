// The grids that fish are binned in, all in one counting sort.
//
// Each species has a grid at the scale of its own sight, and that one orders its slots. A species
// that others search for at another scale is entered in further grids, so that three sharks that
// are felt from 20 m never make sardines search 20 m among themselves.
#ifndef SHOAL_SIM_LAYERS_H
#define SHOAL_SIM_LAYERS_H

#include "sim/ties.h"

#include "glsl/sim/layout.h"

enum { MOST_LAYERS_EACH = 8, MAX_LAYERS = MOST_LAYERS_EACH * MAX_SPECIES };

// Layer i < species_count is species i's own.
typedef struct {
    uint32_t count;
    uint32_t species[MAX_LAYERS];
    double radii[MAX_LAYERS]; // m: the widest search that each can serve
    Grid grids[MAX_LAYERS];
    uint32_t entry_count; // a fish is one entry in each layer of its species
    uint32_t bucket_count;
    uint32_t counter_count; // see sample_counter in glsl/sim/grid.h
} Layers;

// For a whole run, with `counts[i]` fish of species i.
void layers_plan(Layers *layers, const Scene *scene, const uint32_t *counts);

// The grid for a search of this radius. The species that is sought must have fish.
Grid layers_grid(const Layers *layers, Tie tie, double radius);

#endif
