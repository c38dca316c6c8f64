// What glsl/render/materials.glsl reads, beside a mesh's vertices.
#ifndef SHOAL_RENDER_MATERIALS_H
#define SHOAL_RENDER_MATERIALS_H

#include "body/texture_stack.h"
#include "render/context.h"

// An array texture of the mesh's textures. Unless `kept` is NULL it gets their texels, for free().
bool materials_create(Texture *textures, const RenderContext *context, const TriangleMesh *mesh,
                      Location where, TextureStack *kept, ShoalError *error);

// Loads the variant of a program that draws materials.
bool materials_load_program(Program *program, const RenderContext *context, const char *vertex,
                            const char *fragment, ShoalError *error);

#endif
