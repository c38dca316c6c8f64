// Drawing the smallest fish as short strokes, which are summed in a grid of cells and then blended
// over the picture.
#ifndef SHOAL_RENDER_FISH_SPLATS_H
#define SHOAL_RENDER_FISH_SPLATS_H

#include "render/context.h"

typedef struct {
    Buffer fish_tiles; // by slot, as culling leaves them
    Buffer tiles;      // by species and tile: culling's count of splats, then a place in `list`
    Buffer list, batches, commands;
    Buffer lights, covers, depths; // by cell; the last only if env.keeps_depths
    SplatGrid grid;
    int width, height;
} Splats;

// Start from a zeroed one.
void splats_create(Splats *splats, GlDevice *device);
void splats_destroy(Splats *splats);
// Does nothing unless the size is new.
void splats_resize(Splats *splats, RenderContext *context, int width, int height);

// In a frame's order. The first comes before culling, and gives each species its part of the
// buffers. splats_sum needs the depths of everything solid, and takes each species'
// color from its texture.
void splats_reset(Splats *splats, RenderContext *context, SpeciesDraw *species_draws);
void splats_sort(Splats *splats, RenderContext *context);
void splats_sum(Splats *splats, RenderContext *context, const Texture *const *skins);
void splats_blend(Splats *splats, RenderContext *context);

// How many the last frame drew. This waits for the GPU.
uint64_t splats_count(Splats *splats, RenderContext *context);

#endif
