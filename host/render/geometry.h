// Meshes and their materials on the GPU, for fish and obstacles alike.
#pragma once

#include "body/draw_mesh.h"
#include "body/texture_stack.h"
#include "render/context.h"

// One or more meshes, end to end.
typedef struct {
    Buffer vertices, indices;
    VertexInput input;
    uint32_t index_count;
} Geometry;

Geometry geometry_create(GlDevice *device, const DrawMesh *meshes, size_t count);
void geometry_destroy(Geometry *geometry);

// Creates the array texture that glsl/render/materials.glsl samples. Unless `kept` is NULL, it gets
// the texels, for free().
bool materials_create(Texture *textures, const RenderContext *context, const TriangleMesh *mesh,
                      Location where, TextureStack *kept, ShoalError *error);
