// The stages that follow the scene's own: bloom, presenting, antialiasing, and a film's sums and
// distances.
#ifndef SHOAL_RENDER_POST_H
#define SHOAL_RENDER_POST_H

#include "render/context.h"

typedef struct {
    Canvas halos[2]; // the bloom's blur goes from one to the other and back
    Canvas aliased;  // a copy of the picture, for antialiasing to read
} Post;

bool post_resize(Post *post, RenderContext *context, int width, int height, ShoalError *error);
void post_destroy(Post *post);

// Draws the solids over the backdrop into `target`, with bloom and in sRGB.
void post_present(Post *post, RenderContext *context, const Canvas *target, bool has_alpha);

// For a frame of several samples. The first adds a share of the solids and the backdrop to `sum`,
// and the second presents that sum.
bool post_accumulate(RenderContext *context, const Canvas *sum, float share, ShoalError *error);
bool post_present_sum(Post *post, RenderContext *context, const Canvas *sum, const Canvas *target,
                      ShoalError *error);

// Draws how far ahead the nearest mesh or splat in each pixel is.
bool post_distance(RenderContext *context, Buffer *splat_depths, const Canvas *target,
                   ShoalError *error);

#endif
