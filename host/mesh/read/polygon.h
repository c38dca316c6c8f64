// Cuts polygons into triangles, the same way on every machine.
#ifndef SHOAL_MESH_READ_POLYGON_H
#define SHOAL_MESH_READ_POLYGON_H

#include "mesh/mesh.h"

// Appends count - 2 triangles, wound as the polygon is, to a mesh that has room for them. `corners`
// are vertices of the mesh, and are spoiled. A polygon that crosses itself is covered somehow.
// Returns how many corners it looked at, and gives up once that is over `max_work`.
uint64_t polygon_cut(TriangleMesh *mesh, uint32_t *corners, uint32_t count, uint64_t max_work);

#endif
