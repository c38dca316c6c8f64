// Antialiases a picture that was drawn with one sample a pixel. Software OpenGL takes both sides of
// every branch, so the work is kept to the tiles that need it by drawing only those.
#ifndef SHOAL_RENDER_POST_ANTIALIAS_H
#define SHOAL_RENDER_POST_ANTIALIAS_H

#include "render/context.h"

typedef struct {
    Program program; // not loaded where there is nothing to do
    Canvas copy;
} Antialias;

// Start from a zeroed one, and call antialias_destroy even after a failure.
bool antialias_create(Antialias *antialias, RenderContext *context, ShoalError *error);
void antialias_destroy(Antialias *antialias);
bool antialias_resize(Antialias *antialias, RenderContext *context, int width, int height,
                      ShoalError *error);

// The picture's depths are on UNIT_DEPTH.
void antialias_draw(Antialias *antialias, RenderContext *context, const Canvas *picture);

#endif
