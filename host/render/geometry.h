#ifndef SHOAL_RENDER_GEOMETRY_H
#define SHOAL_RENDER_GEOMETRY_H

#include "body/draw_mesh.h"
#include "gl/buffer.h"

// Meshes end to end on the GPU, with a Vertex's members as attributes 0 to 3.
typedef struct {
    Buffer vertices, indices;
    GLuint array;
} Geometry;

// Leaves its vertex array bound.
Geometry geometry_create(GlDevice *device, const DrawMesh *draw_meshes, size_t count);
void geometry_destroy(Geometry *geometry);

#endif
