// Which samples are inside an obstacle.
#ifndef SHOAL_MESH_BAKE_INSIDE_H
#define SHOAL_MESH_BAKE_INSIDE_H

#include "mesh/bake/bvh.h"
#include "mesh/bake/lattice.h"

// Marks all that water cannot reach from the lattice's top. `lids` are from repair_surface, or
// empty. Where the inside ends across a hole, adds that boundary to `caps`. The values must be 0,
// and are spoiled.
bool inside_mark(Lattice *lattice, const Bvh *surface, const Bvh *lids, Triangles *caps,
                 ShoalError *error);

#endif
