// Linked programs, kept in GlDevice.cache_folder where the driver gives them out.
#ifndef SHOAL_GL_PROGRAM_CACHE_H
#define SHOAL_GL_PROGRAM_CACHE_H

#include "base/cache.h"
#include "gl/device.h"

#include <glad/gl.h>

// `name` tells this program from others, and `source` is a hash of its text.
CacheKey program_cache_key(const GlDevice *device, uint64_t name, uint64_t source);

// Whether `program` is now linked. If not, it can still be built from its source.
bool program_cache_load(GLuint program, CacheKey key);

void program_cache_store(GLuint program, CacheKey key);

#endif
