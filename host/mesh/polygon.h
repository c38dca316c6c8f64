// Cuts polygons into triangles. Assimp's own step decides by libm's arc cosine, which differs
// between machines.
#ifndef SHOAL_MESH_POLYGON_H
#define SHOAL_MESH_POLYGON_H

#include "mesh/mesh.h"

// Appends count - 2 triangles, wound as the polygon is, to a mesh that has room for them. `corners`
// are vertices of the mesh, and are spoiled. A polygon that crosses itself is covered somehow.
void polygon_cut(TriangleMesh *mesh, uint32_t *corners, uint32_t count);

#endif
