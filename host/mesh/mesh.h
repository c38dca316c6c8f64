// Triangle meshes from users' files.
#ifndef SHOAL_MESH_MESH_H
#define SHOAL_MESH_MESH_H

#include "base/asset.h"

#include <stdint.h>

enum {
    MESH_MAX_TRIANGLES = 20000000,
    MESH_FARTHEST = 1000000, // meters from the origin, on any axis
};

typedef struct {
    uint32_t vertex_count, triangle_count;
    float (*vertices)[3];
    uint32_t (*triangles)[3];
    float (*skin_places)[2]; // by vertex, from a picture's top left; NULL if the file has none
} TriangleMesh;

// Reads OBJ, glTF, GLB, STL or PLY. Node transforms and instances are kept, then each vertex is
// multiplied by `scale`; the file's origin stays the origin, and mirrored parts keep their front
// faces. Points and lines are dropped. Animation is ignored, and `*animated` says whether there was
// any. `place` is the line that named the file. After a failure the mesh is empty.
// One thread at a time: Assimp keeps its last error in a global. Forks a short-lived child.
bool mesh_load(TriangleMesh *mesh, const char *path, const double scale[3], Place place,
               bool *animated, ShoalError *error);

// The same at the file's own scale. Unless `picture` is NULL, it gets the file's own, if any.
bool mesh_load_painted(TriangleMesh *mesh, Asset *picture, const char *path, Place place,
                       ShoalError *error);

// Zeroed room for so many vertices and triangles. After a failure the mesh is empty.
bool mesh_allocate(TriangleMesh *mesh, uint32_t vertex_count, uint32_t triangle_count,
                   ShoalError *error);
bool mesh_copy(TriangleMesh *mesh, const TriangleMesh *from, ShoalError *error);
void mesh_free(TriangleMesh *mesh);

#endif
