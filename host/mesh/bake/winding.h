// Generalized winding numbers: 1 within a closed surface, 0 outside it, and a smooth passage
// between the two across a hole.
#ifndef SHOAL_MESH_BAKE_WINDING_H
#define SHOAL_MESH_BAKE_WINDING_H

#include "mesh/bake/bvh.h"
#include "mesh/bake/lattice.h"

// Sets each value that is not marked inside to the magnitude of the surface's winding number.
// `lids` are from repair_surface.
bool winding_measure(Lattice *lattice, const Bvh *surface, const Bvh *lids, ShoalError *error);

#endif
