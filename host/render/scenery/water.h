// The water: its light, its waves and their caustics, what is seen behind the fish, and specks.
#ifndef SHOAL_RENDER_SCENERY_WATER_H
#define SHOAL_RENDER_SCENERY_WATER_H

#include "render/context.h"

typedef struct {
    Program caustics, ripples, backdrop, specks;
    Buffer landed, texels;
    Texture texture;
    Canvas canvas;
} Water;

// Sets the fields of `env` that [water] and [sun] decide. `drift` is how far the water has
// flowed.
void water_light(Environment *env, const Scene *scene, double time, const double drift[3]);

// Start from a zeroed one, and call water_destroy even after a failure.
bool water_create(Water *water, RenderContext *context, ShoalError *error);
void water_destroy(Water *water);
bool water_resize(Water *water, RenderContext *context, int width, int height, ShoalError *error);

// In a frame's order. The first two leave textures on UNIT_RIPPLES and UNIT_BACKDROP.
void water_ripple(Water *water, RenderContext *context);
void water_draw_backdrop(Water *water, RenderContext *context);
void water_draw_specks(Water *water, RenderContext *context);

#endif
