// What stands behind shoal_render, shoal_draw and shoal_gl_buffers. no_draw.c stands in for it in a
// build without OpenGL.
#ifndef SHOAL_API_DRAW_H
#define SHOAL_API_DRAW_H

#include "api/handle.h"

// `world` has changed, and is or will be the handle's.
void drawing_notice(ShoalWorld *handle, const World *world, WorldChange change);

// Puts the camera into the handle's checkpoint, if shoal_render has drawn this step.
void drawing_save_camera(ShoalWorld *handle);

void drawing_destroy(struct Drawing *drawing); // may be NULL

#endif
