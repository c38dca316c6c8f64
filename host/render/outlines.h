// Antialiases a picture that was drawn with one sample a pixel. Software OpenGL takes both sides of
// every branch, so the work is kept to the tiles that need it by drawing only those.
#ifndef SHOAL_RENDER_OUTLINES_H
#define SHOAL_RENDER_OUTLINES_H

#include "render/context.h"

typedef struct {
    Program program; // not loaded where there is nothing to do
    Canvas copy;
} Outlines;

// Start from a zeroed one, and call outlines_destroy even after a failure.
bool outlines_create(Outlines *outlines, RenderContext *context, ShoalError *error);
void outlines_destroy(Outlines *outlines);
bool outlines_resize(Outlines *outlines, RenderContext *context, int width, int height,
                     ShoalError *error);

// The picture's depths are on UNIT_DEPTH.
void outlines_smooth(Outlines *outlines, RenderContext *context, const Canvas *picture);

#endif
