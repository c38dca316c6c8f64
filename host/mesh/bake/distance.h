// How far each sample is from the boundary between water and obstacle.
#ifndef SHOAL_MESH_BAKE_DISTANCE_H
#define SHOAL_MESH_BAKE_DISTANCE_H

#include "mesh/bake/bvh.h"
#include "mesh/bake/lattice.h"

// Sets each value to that distance, negative where the sample is marked inside. In water it is
// exact within a few samples of the boundary, and never too small.
bool distance_measure(Lattice *lattice, const Bvh *surface, const Bvh *caps, ShoalError *error);

#endif
