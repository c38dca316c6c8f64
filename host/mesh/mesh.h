// Triangle meshes with their materials and textures.
#pragma once

#include "base/asset.h"

#include <stdint.h>

enum {
    MESH_MAX_TRIANGLES = 20000000,
    MESH_FARTHEST = 1000000, // meters from the origin, on any axis
    MESH_MAX_TEXTURES = 255,
};

// The smallest `scale` that a scene allows brings this within MESH_FARTHEST.
#define MESH_FARTHEST_UNSCALED 1e12

typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } Wrap;

// Stored in checkpoints, and read by shaders, as it lies in memory.
typedef struct {
    uint8_t color[3]; // sRGB; it multiplies the texture
    uint8_t is_set;   // 0 if the file gives no material; then every field is 0
    uint8_t texture;  // its number plus 1, or 0 for none
    uint8_t wraps[2]; // a Wrap for u, and one for v
    uint8_t cutoff;   // a texel with less alpha than this is a hole
} Material;

typedef struct {
    uint32_t vertex_count, triangle_count, texture_count;
    float (*vertices)[3];
    uint32_t (*triangles)[3];
    float (*texcoords)[2]; // by vertex, from a picture's top left; NULL if the file has none
    Material *materials;   // by vertex; NULL if the file has none
    Asset *textures;       // undecoded, with only `bytes` and `size` set
} TriangleMesh;

// Allocates zeroed vertices and triangles. After a failure the mesh is empty.
bool mesh_allocate(TriangleMesh *mesh, uint32_t vertex_count, uint32_t triangle_count,
                   ShoalError *error);
bool mesh_copy(TriangleMesh *mesh, const TriangleMesh *from, ShoalError *error);
void mesh_free(TriangleMesh *mesh);

// Multiplies each vertex by factors that are not negative, and rejects `file` if the mesh then
// reaches too far.
bool mesh_scale(TriangleMesh *mesh, const double scale[3], const Asset *file, ShoalError *error);

// Rejects `file` because its mesh extends `reach` meters from its origin. Always false.
bool mesh_reject_reach(const Asset *file, double reach, ShoalError *error);

// Whether two meshes have the same triangles, but for rounding.
bool mesh_has_same_shape(const TriangleMesh *a, const TriangleMesh *b);
