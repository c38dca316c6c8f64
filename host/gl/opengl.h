// OpenGL itself, and what the files of this folder share in its terms. No other folder may include
// this: cmake/check_includes.cmake rejects that.
#pragma once

#include "gl/texture.h"

#include <glad/gl.h>

typedef struct {
    GLenum internal, layout, type;
    GLint components;
    bool is_integer; // as a shader sees it
} FormatInfo;

extern const FormatInfo FORMATS[FORMAT_COUNT];

// Records that these accesses come next, and issues the barrier that must precede them.
void issue_barriers(GlDevice *device, const BufferAccess *accesses, size_t count);

// Binds a buffer for a transfer outside any pass, after the barrier that the transfer needs.
void buffer_bind(GlDevice *device, Buffer *buffer, GLenum target, Access access);

void texture_bind(const Texture *texture, GLuint unit);

// Directs draws to the canvas, with the viewport over all of it.
void canvas_bind(const Canvas *canvas);

// Directs draws to another program's framebuffer, and only to its first color buffer.
void saved_target_bind(const struct SavedTarget *target);
