// Triangles to draw, for fish and obstacles alike.
#ifndef SHOAL_BODY_DRAW_MESH_H
#define SHOAL_BODY_DRAW_MESH_H

#include "mesh/mesh.h"

typedef struct {
    float position[3];
    float normal[3];
    float coarse[3]; // a fish's: where it lies on the next coarser mesh
    float skin_place[2];
} Vertex;

// Triangles are counterclockwise from outside.
typedef struct {
    Vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} Hull;

// An empty one with room for so many. Call hull_free even after a failure.
bool hull_allocate(Hull *hull, size_t vertices, size_t triangles, ShoalError *error);
void hull_free(Hull *hull);

uint32_t hull_add_vertex(Hull *hull, Vertex vertex);
void hull_add_triangle(Hull *hull, uint32_t a, uint32_t b, uint32_t c);

// Twice as long as the area of the triangle whose first index is at `corner`.
void hull_face_normal(const Hull *hull, uint32_t corner, float normal[3]);

// Gives each vertex the mean of the normals of the triangles that use it.
void hull_smooth(Hull *hull);

// Simplifies a mesh to about so many triangles, and smooths it but for edges sharper than `crease`,
// the cosine of an angle.
bool hull_from_mesh(Hull *hull, const TriangleMesh *mesh, uint32_t most_triangles, float crease,
                    ShoalError *error);

#endif
