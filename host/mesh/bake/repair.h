// Makes a heap of triangles fit for winding numbers.
#ifndef SHOAL_MESH_BAKE_REPAIR_H
#define SHOAL_MESH_BAKE_REPAIR_H

#include "mesh/bake/triangle.h"

// Sets each triangle's `turn` so that neighbors agree and duplicates count once. Then adds to
// `lids` a surface that has the same open edges, run the same way: none, if the mesh is closed.
bool repair_surface(const Triangles *surface, Triangles *lids, ShoalError *error);

#endif
