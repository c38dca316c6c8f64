#include "gl/barrier.h"

#include "gl/opengl.h"

// A barrier bit names how the data will be used next, not how it was written: see the OpenGL 4.3
// core specification, "Shader Memory Access Synchronization".
static const uint32_t BIT_FOR[ACCESS_KINDS] = {
    [ACCESS_READ] = GL_SHADER_STORAGE_BARRIER_BIT,
    [ACCESS_WRITE] = GL_SHADER_STORAGE_BARRIER_BIT,
    [ACCESS_TEXELS] = GL_TEXTURE_FETCH_BARRIER_BIT,
    [ACCESS_UNIFORM] = GL_UNIFORM_BARRIER_BIT,
    [ACCESS_VERTICES] = GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT,
    [ACCESS_INDICES] = GL_ELEMENT_ARRAY_BARRIER_BIT,
    [ACCESS_COMMANDS] = GL_COMMAND_BARRIER_BIT,
    [ACCESS_PIXELS] = GL_PIXEL_BUFFER_BARRIER_BIT,
    [ACCESS_DOWNLOAD] = GL_BUFFER_UPDATE_BARRIER_BIT,
    [ACCESS_UPLOAD] = GL_BUFFER_UPDATE_BARRIER_BIT,
};

static bool is_hazard(const BarrierLog *log, BufferAccess next) {
    bool writes = next.access == ACCESS_WRITE || next.access == ACCESS_UPLOAD;
    uint64_t fenced = log->fenced[next.access];
    return next.history->shader_write > fenced || (writes && next.history->shader_read > fenced);
}

uint32_t barriers_for(BarrierLog *log, const BufferAccess *accesses, size_t count) {
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= is_hazard(log, accesses[i]) ? BIT_FOR[accesses[i].access] : 0;
    }
    // A barrier covers every buffer, not only those that called for it.
    for (int access = 0; access < ACCESS_KINDS; access++) {
        if (bits & BIT_FOR[access]) {
            log->fenced[access] = log->passes;
        }
    }
    log->passes++;
    // OpenGL orders the host's transfers before later commands by itself.
    for (size_t i = 0; i < count; i++) {
        if (accesses[i].access == ACCESS_WRITE) {
            accesses[i].history->shader_write = log->passes;
        } else if (BIT_FOR[accesses[i].access] != GL_BUFFER_UPDATE_BARRIER_BIT) {
            accesses[i].history->shader_read = log->passes;
        }
    }
    return bits;
}
