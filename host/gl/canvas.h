// An off-screen picture that later passes can read as textures.
#ifndef SHOAL_GL_CANVAS_H
#define SHOAL_GL_CANVAS_H

#include "gl/texture.h"

typedef struct {
    int width, height;
    GLenum color_format; // 0 for none
    bool has_depth;
    uint32_t samples;
} CanvasPlan;

typedef struct {
    int width, height;
    GLuint framebuffer;
    Texture color, depth;
} Canvas;

// Call canvas_destroy even after a failure.
bool canvas_create(Canvas *canvas, GlDevice *device, CanvasPlan plan, ShoalError *error);
void canvas_destroy(Canvas *canvas);

// For drawing, with the viewport over all of it.
void canvas_bind(const Canvas *canvas);

// Stretched over a part of the window, whose lower left corner is at (x, y).
void canvas_show(const Canvas *canvas, int x, int y, int width, int height);

// Of one sample: 8-bit red, green and blue, top row first, for free().
uint8_t *canvas_read(const Canvas *canvas, GlDevice *device, ShoalError *error);

// The same into the caller's memory, with 3 channels or with alpha as a fourth.
bool canvas_read_into(const Canvas *canvas, GlDevice *device, int channels, uint8_t *pixels,
                      ShoalError *error);

#endif
