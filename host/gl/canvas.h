// An off-screen picture with a depth buffer, antialiased if asked.
#ifndef SHOAL_GL_CANVAS_H
#define SHOAL_GL_CANVAS_H

#include "gl/device.h"

#include <glad/gl.h>

typedef struct {
    int width, height;
    GLuint drawn, resolved; // framebuffers
    GLuint renderbuffers[3];
} Canvas;

// Leaves the canvas bound for drawing. `samples` is cut to what the device offers.
bool canvas_create(Canvas *canvas, GlDevice *device, int width, int height, uint32_t samples,
                   ShoalError *error);
void canvas_destroy(Canvas *canvas);

// 8-bit red, green and blue, top row first, for free().
uint8_t *canvas_read(const Canvas *canvas, GlDevice *device, ShoalError *error);

#endif
