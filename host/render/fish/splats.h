// Draws the smallest fish as splats: short strokes that compute shaders sum in a grid of cells,
// which is then blended over the picture.
#pragma once

#include "render/fish/fish_model.h"

typedef struct {
    Buffer fish_tiles; // the tile of the fish in each slot, from culling
    Buffer tiles;      // by species and tile: first a count of splats, then an index into `list`
    Buffer list, batches, commands;
    Buffer lights, covers, depths; // by cell; `depths` only if env.keeps_depths
    SplatGrid grid;
    int width, height;
} Splats;

// Start from a zeroed one. This does nothing unless the size has changed.
void splats_resize(Splats *splats, RenderContext *context, int width, int height);

// A frame calls these in this order. splats_reset comes before culling, and gives each species its
// part of the buffers. splats_sum tests against the depths in `context->solids`.
void splats_reset(Splats *splats, RenderContext *context, SpeciesDraw *species_draws);
void splats_sort(Splats *splats, RenderContext *context);
void splats_sum(Splats *splats, RenderContext *context, const FishModel *models);
void splats_blend(Splats *splats, RenderContext *context);

// How many splats the last frame drew. This waits for the GPU.
uint64_t splats_count(Splats *splats, RenderContext *context);
