#include "gl/readback.h"

void readback_request(Readback *readback, GlDevice *device, Buffer *buffer, size_t size) {
    readback_cancel(readback);
    if (!readback->copy) {
        glGenBuffers(1, &readback->copy);
    }
    glBindBuffer(GL_COPY_WRITE_BUFFER, readback->copy);
    if (readback->size != size) {
        glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
        readback->size = size;
    }
    buffer_bind(device, buffer, GL_COPY_READ_BUFFER, ACCESS_DOWNLOAD);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)size);
    readback->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

bool readback_has_arrived(Readback *readback, bool waits) {
    const GLuint64 second = 1000000000;
    GLenum status = readback->fence
                        ? glClientWaitSync(readback->fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0)
                        : GL_WAIT_FAILED;
    while (waits && status == GL_TIMEOUT_EXPIRED) {
        status = glClientWaitSync(readback->fence, GL_SYNC_FLUSH_COMMANDS_BIT, second);
    }
    return status == GL_ALREADY_SIGNALED || status == GL_CONDITION_SATISFIED;
}

void readback_read(const Readback *readback, size_t offset, size_t size, void *data) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, readback->copy);
    glGetBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
}

bool readback_collect(Readback *readback, void *data) {
    if (!readback_has_arrived(readback, false)) {
        return false;
    }
    readback_cancel(readback);
    readback_read(readback, 0, readback->size, data);
    return true;
}

void readback_cancel(Readback *readback) {
    glDeleteSync(readback->fence);
    readback->fence = NULL;
}

void readback_destroy(Readback *readback) {
    readback_cancel(readback);
    glDeleteBuffers(1, &readback->copy);
    *readback = (Readback){0};
}
