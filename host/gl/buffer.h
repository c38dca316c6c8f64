// A buffer object that remembers how it was last used.
#ifndef SHOAL_GL_BUFFER_H
#define SHOAL_GL_BUFFER_H

#include "gl/device.h"

#include <glad/gl.h>

typedef struct Buffer {
    GLuint name;
    GLuint texture; // 0 until buffer_add_texture
    size_t size;
    size_t record_size, record_stride; // of a buffer of uniform records
    History history;
} Buffer;

// With `data` NULL, the contents are undefined. Failure shows in the next gl_device_check.
Buffer buffer_create(GlDevice *device, const char *label, size_t size, const void *data);

// Makes a zeroed or existing buffer hold at least `size` bytes. One that must grow loses its
// contents, keeps its name, and gets some room to spare.
void buffer_reserve(GlDevice *device, Buffer *buffer, const char *label, size_t size);

// `count` uniform blocks of `size` bytes, each aligned so that it can be bound by itself.
Buffer buffer_create_records(GlDevice *device, const char *label, size_t count, size_t size,
                             const void *records);

void buffer_upload_records(GlDevice *device, Buffer *buffer, size_t count, const void *records);

// Lets shaders fetch from the buffer as texels of `format`. Call it again once it has grown.
void buffer_add_texture(Buffer *buffer, GLenum format);

void buffer_upload(GlDevice *device, Buffer *buffer, size_t offset, size_t size, const void *data);
void buffer_clear(GlDevice *device, Buffer *buffer);
// Waits for the GPU. gl/readback.h does not.
void buffer_download(GlDevice *device, Buffer *buffer, size_t offset, size_t size, void *data);
void buffer_destroy(Buffer *buffer);

// Records that these are about to be used, and issues the barrier that must come first.
void buffers_fence(GlDevice *device, const Touch *touches, size_t count);

// For a transfer that is no pass, after the barrier that it needs.
void buffer_bind(GlDevice *device, Buffer *buffer, GLenum target, Access access);

// Its name, after the barriers that draws by other code need to read it.
GLuint buffer_lend(GlDevice *device, Buffer *buffer);

// OpenGL takes an offset into a bound buffer as a pointer.
static inline const void *buffer_offset(size_t offset) {
    return (const void *)offset; // NOLINT(performance-no-int-to-ptr)
}

#endif
