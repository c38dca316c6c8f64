// A sardine one unit long, lofted from its profile: nose at z = 0.5, back fin toward +y.
#ifndef SHOAL_RENDER_FISH_MESH_H
#define SHOAL_RENDER_FISH_MESH_H

#include <stdint.h>

// A skin is a picture of the flank: one length wide with the nose at the left, and this high.
#define SKIN_HEIGHT (1.0F / 3)

typedef enum { DETAIL_LOW, DETAIL_MEDIUM, DETAIL_HIGH } Detail;

typedef struct {
    float position[3];
    float normal[3];
    float skin_place[2];
} MeshVertex;

enum { MAX_MESH_VERTICES = 512, MAX_MESH_INDICES = 2048 };

// Triangles are counterclockwise from outside. Fins have two faces.
typedef struct {
    uint16_t vertex_count, index_count;
    MeshVertex vertices[MAX_MESH_VERTICES];
    uint16_t indices[MAX_MESH_INDICES];
} Mesh;

void fish_mesh_build(Mesh *mesh, Detail detail);

// The body's half height at `along`, which is 0 at the nose and 1 at the tips of the tail.
float fish_half_height(float along);

// Where the body ends and the tail fin takes over.
#define BODY_END 0.84F

#endif
