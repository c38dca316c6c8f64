#include "render/materials.h"

#include <stdio.h>
#include <stdlib.h>

_Static_assert(WRAP_REPEAT == MATERIAL_REPEATS && WRAP_MIRROR == MATERIAL_MIRRORS,
               "the shaders read a Material's wraps");

bool materials_create(Texture *textures, const RenderContext *context, const TriangleMesh *mesh,
                      Location where, TextureStack *kept, ShoalError *error) {
    TextureStack stack;
    if (!texture_stack_create(&stack, mesh, context->device->limits.picture_side, where, error)) {
        return false;
    }
    *textures = texture_create((TexturePlan){GL_RGBA8, (int)stack.width, (int)stack.height,
                                             .layers = (int)stack.count, .repeats = true,
                                             .levels = effects_levels(&context->effects)});
    texture_fill(textures, GL_RGBA, GL_UNSIGNED_BYTE, stack.texels);
    if (kept) {
        *kept = stack;
    } else {
        free(stack.texels);
    }
    return true;
}

bool materials_load_program(Program *program, const RenderContext *context, const char *vertex,
                            const char *fragment, ShoalError *error) {
    char defines[sizeof context->defines + 32];
    snprintf(defines, sizeof defines, "%s#define MATERIALS\n", context->defines);
    return program_load_graphics(program, context->device, vertex, fragment, defines, error);
}
