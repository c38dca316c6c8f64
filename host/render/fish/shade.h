// The school's shadow on itself and on all below it, as a texture on UNIT_SHADE.
#ifndef SHOAL_RENDER_FISH_SHADE_H
#define SHOAL_RENDER_FISH_SHADE_H

#include "render/context.h"

typedef struct {
    Program density, shade;
    Buffer covers, depths;
    Texture texture;
} Shade;

// Start from a zeroed one, and call shade_destroy even after a failure.
bool shade_create(Shade *shade, RenderContext *context, ShoalError *error);
void shade_destroy(Shade *shade);

void shade_cast(Shade *shade, RenderContext *context);

#endif
