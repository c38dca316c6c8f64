// The passes that only a film needs. Each is compiled when it is first used.
#ifndef SHOAL_RENDER_POST_ACCUMULATE_H
#define SHOAL_RENDER_POST_ACCUMULATE_H

#include "render/fish/splats.h"
#include "render/post/postprocess.h"

// Start from a zeroed one.
typedef struct {
    Program expose, distance;
    PostProcess postprocess; // of a sum, which has one sample a pixel
    int width, height;       // that this has been sized for
} Exposure;

void exposure_destroy(Exposure *exposure);

// Adds a share of the frame that lies in `solids`, and of the water behind it.
bool exposure_add(Exposure *exposure, RenderContext *context, const Canvas *solids,
                  const Canvas *sum, float share, ShoalError *error);
bool exposure_present(Exposure *exposure, RenderContext *context, const Canvas *sum,
                      const Canvas *target, ShoalError *error);

// Of the frame that lies in `solids`, whose splats kept their depths.
bool exposure_measure(Exposure *exposure, RenderContext *context, const Canvas *solids,
                      Splats *splats, const Canvas *distances, ShoalError *error);

#endif
