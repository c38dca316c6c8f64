// Which memory barriers a pass needs, derived from how it and earlier passes use their buffers.
// This is bookkeeping only, and calls no OpenGL function.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
    ACCESS_READ,     // a readonly storage block
    ACCESS_WRITE,    // a storage block that is written, and perhaps read
    ACCESS_TEXELS,   // a buffer texture
    ACCESS_UNIFORM,  // a uniform block
    ACCESS_VERTICES, // vertex attributes
    ACCESS_INDICES,
    ACCESS_COMMANDS, // the arguments of an indirect call
    ACCESS_PIXELS,   // the source of a texture's texels
    ACCESS_DOWNLOAD, // the host reads
    ACCESS_UPLOAD,   // the host writes
    ACCESS_KINDS,
} Access;

// The last passes that wrote and read one buffer. Passes are numbered from 1.
typedef struct {
    uint64_t shader_write;
    uint64_t shader_read;
} BufferHistory;

typedef struct {
    BufferHistory *history;
    Access access;
} BufferAccess;

// The barriers that one context has issued.
typedef struct {
    uint64_t passes;
    uint64_t fenced[ACCESS_KINDS]; // passes up to this one are ordered before such an access
} BarrierLog;

// Records a pass, and returns the bits for the glMemoryBarrier that must come before it, or 0.
uint32_t barriers_for(BarrierLog *log, const BufferAccess *accesses, size_t count);
