#include "gl/program_cache.h"

#include "base/hash.h"

#include <stdlib.h>

typedef struct {
    GLenum format;
    unsigned char bytes[];
} Binary;

CacheKey program_cache_key(const GlDevice *device, uint64_t name, uint64_t source) {
    GLint formats = 0;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    return (CacheKey){formats > 0 ? device->cache_folder : NULL, "program",
                      hash_text(name, device->name), hash_text(source, device->version)};
}

bool program_cache_load(GLuint program, CacheKey key) {
    size_t size = 0;
    Binary *binary = cache_read(key, &size);
    GLint linked = 0;
    if (binary && size > sizeof *binary) {
        glProgramBinary(program, binary->format, binary->bytes, (GLsizei)(size - sizeof *binary));
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
    }
    free(binary);
    return linked;
}

void program_cache_store(GLuint program, CacheKey key) {
    GLint length = 0;
    if (key.folder) {
        glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &length);
    }
    Binary *binary = length > 0 ? malloc(sizeof *binary + (size_t)length) : NULL;
    if (binary) {
        GLsizei written = 0;
        glGetProgramBinary(program, length, &written, &binary->format, binary->bytes);
        if (written > 0) {
            cache_write(key, binary, sizeof *binary + (size_t)written);
        }
    }
    free(binary);
}
