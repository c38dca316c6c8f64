// Makes true distances safe to interpolate.
#ifndef SHOAL_MESH_BAKE_LOWER_H
#define SHOAL_MESH_BAKE_LOWER_H

#include "mesh/bake/bvh.h"
#include "mesh/bake/lattice.h"

// Lowers samples until their trilinear interpolation is below 0 on every triangle, and its
// gradient is nowhere longer than 2.
bool lower_samples(Lattice *lattice, const Bvh *surface, ShoalError *error);

#endif
