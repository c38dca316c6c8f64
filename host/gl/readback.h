// Reading from the GPU without waiting for it: ask now, and collect some frames later.
#ifndef SHOAL_GL_READBACK_H
#define SHOAL_GL_READBACK_H

#include "gl/buffer.h"

// Start from a zeroed one.
typedef struct Readback {
    GLuint copy;
    size_t size;
    GLsync fence; // NULL unless an answer is on its way
} Readback;

// Asks for the start of a buffer, as the commands so far leave it. Drops an earlier request.
void readback_request(Readback *readback, GlDevice *device, Buffer *buffer, size_t size);

// With `waits`, true unless nothing was asked for or the driver fails.
bool readback_has_arrived(Readback *readback, bool waits);

// A part of what has arrived.
void readback_read(const Readback *readback, size_t offset, size_t size, void *data);

// True once for each request, when its bytes have arrived in `data`.
bool readback_collect(Readback *readback, void *data);

void readback_cancel(Readback *readback);
void readback_destroy(Readback *readback);

static inline bool readback_is_pending(const Readback *readback) {
    return readback->fence != NULL;
}

#endif
