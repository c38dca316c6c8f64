#include "gl/buffer.h"

// OpenGL cannot bind an empty buffer, nor one shorter than an element of its block.
static const size_t MIN_SIZE = 64;

void buffers_fence(GlDevice *device, const Touch *touches, size_t count) {
    GLbitfield bits = barriers_for(&device->barriers, touches, count);
    if (bits) {
        glMemoryBarrier(bits);
        device->calls.barriers++;
    }
}

void buffer_bind(GlDevice *device, Buffer *buffer, GLenum target, Access access) {
    buffers_fence(device, &(Touch){&buffer->history, access}, 1);
    glBindBuffer(target, buffer->name);
}

GLuint buffer_lend(GlDevice *device, Buffer *buffer) {
    const Touch touches[] = {{&buffer->history, ACCESS_VERTICES},
                             {&buffer->history, ACCESS_READ},
                             {&buffer->history, ACCESS_TEXELS}};
    buffers_fence(device, touches, COUNT_OF(touches));
    return buffer->name;
}

static void set_size(GlDevice *device, Buffer *buffer, size_t size) {
    buffer->size = size < MIN_SIZE ? MIN_SIZE : (size + 15) / 16 * 16;
    buffer_bind(device, buffer, GL_COPY_WRITE_BUFFER, ACCESS_UPLOAD);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)buffer->size, NULL, GL_DYNAMIC_COPY);
    if (device->strict) {
        const GLuint garbage = 0x7fdbadbf; // a NaN, and an index far out of range
        glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                          &garbage);
    }
}

Buffer buffer_create(GlDevice *device, const char *label, size_t size, const void *data) {
    Buffer buffer = {0};
    glGenBuffers(1, &buffer.name);
    set_size(device, &buffer, size);
    glObjectLabel(GL_BUFFER, buffer.name, -1, label);
    if (data) {
        buffer_upload(device, &buffer, 0, size, data);
    }
    return buffer;
}

void buffer_reserve(GlDevice *device, Buffer *buffer, const char *label, size_t size) {
    size_t ample = size + size / 16;
    if (!buffer->name) {
        *buffer = buffer_create(device, label, size, NULL);
    } else if (size > buffer->size) {
        set_size(device, buffer, ample < device->limits.storage_block_bytes ? ample : size);
    }
}

Buffer buffer_create_records(GlDevice *device, const char *label, size_t count, size_t size,
                             const void *records) {
    size_t alignment = device->limits.uniform_alignment;
    size_t stride = (size + alignment - 1) / alignment * alignment;
    Buffer buffer = buffer_create(device, label, count * stride, NULL);
    buffer.record_size = size;
    buffer.record_stride = stride;
    buffer_upload_records(device, &buffer, records ? count : 0, records);
    return buffer;
}

void buffer_upload_records(GlDevice *device, Buffer *buffer, size_t count, const void *records) {
    for (size_t i = 0; i < count; i++) {
        buffer_upload(device, buffer, i * buffer->record_stride, buffer->record_size,
                      (const char *)records + i * buffer->record_size);
    }
}

void buffer_add_texture(Buffer *buffer, GLenum format) {
    if (!buffer->texture) {
        glGenTextures(1, &buffer->texture);
    }
    glBindTexture(GL_TEXTURE_BUFFER, buffer->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer->name);
}

void buffer_upload(GlDevice *device, Buffer *buffer, size_t offset, size_t size, const void *data) {
    buffer_bind(device, buffer, GL_COPY_WRITE_BUFFER, ACCESS_UPLOAD);
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
}

// As words: Mesa's Intel driver would fill bytes on the CPU.
void buffer_clear(GlDevice *device, Buffer *buffer) {
    buffer_bind(device, buffer, GL_COPY_WRITE_BUFFER, ACCESS_UPLOAD);
    glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
}

// By way of a copy: a driver that sees a buffer read may move it into the host's memory for good.
void buffer_download(GlDevice *device, Buffer *buffer, size_t offset, size_t size, void *data) {
    const size_t most = 1 << 24;
    GLuint copy = 0;
    glGenBuffers(1, &copy);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(size < most ? size : most), NULL,
                 GL_STREAM_READ);
    buffer_bind(device, buffer, GL_COPY_READ_BUFFER, ACCESS_DOWNLOAD);
    for (size_t done = 0; done < size; done += most) {
        GLsizeiptr part = (GLsizeiptr)(size - done < most ? size - done : most);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)(offset + done), 0,
                            part);
        glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, part, (char *)data + done);
    }
    glDeleteBuffers(1, &copy);
}

void buffer_destroy(Buffer *buffer) {
    glDeleteTextures(1, &buffer->texture);
    glDeleteBuffers(1, &buffer->name);
    *buffer = (Buffer){0};
}
