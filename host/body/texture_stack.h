// The textures of a mesh, decoded and brought to one size, so that one draw can use them all.
#pragma once

#include "body/paint.h"
#include "mesh/mesh.h"

typedef struct {
    uint32_t width, height, count; // each at least 1
    uint8_t (*texels)[4];          // for free(): sRGB and alpha, one texture after another
} TextureStack;

// Each layer is as large as the mesh's largest texture, but at most `max_side`, and smaller if
// there are many. `where` is the line that named the mesh. After a failure there is nothing to
// free.
bool texture_stack_create(TextureStack *stack, const TriangleMesh *mesh, uint32_t max_side,
                          Location where, ShoalError *error);

// The color of a material that is set, at a place in its texture.
Paint texture_stack_paint(const TextureStack *stack, Material material, const float place[2]);
