// Triangles to draw, for fish and obstacles alike.
#pragma once

#include "mesh/mesh.h"

typedef struct {
    float position[3];
    float normal[3];
    float coarse[3]; // a fish's place on the next coarser mesh, or a rock's way there
    float texcoord[2];
    float detail[4]; // a fish's and a plant's: see glsl/render/fish/fish.vert and rock.vert
    Material material;
} Vertex;

// Triangles are counterclockwise from outside.
typedef struct {
    Vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} DrawMesh;

// An empty one with room for so many. Call draw_mesh_free even after a failure.
bool draw_mesh_allocate(DrawMesh *draw_mesh, size_t vertices, size_t triangles, ShoalError *error);
void draw_mesh_free(DrawMesh *draw_mesh);

uint32_t draw_mesh_add_vertex(DrawMesh *draw_mesh, Vertex vertex);
void draw_mesh_add_triangle(DrawMesh *draw_mesh, uint32_t a, uint32_t b, uint32_t c);

// Twice as long as the area of the triangle whose first index is at `corner`.
void draw_mesh_face_normal(const DrawMesh *draw_mesh, uint32_t corner, float normal[3]);

// Gives each vertex the mean of the normals of the triangles that use it.
void draw_mesh_smooth(DrawMesh *draw_mesh);

// Simplifies a mesh to about so many triangles, and smooths it but for edges sharper than `crease`,
// the cosine of an angle.
bool draw_mesh_from_mesh(DrawMesh *draw_mesh, const TriangleMesh *mesh, uint32_t max_triangles,
                         float crease, ShoalError *error);
