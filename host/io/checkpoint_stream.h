// What the files that read and write a checkpoint's parts share.
#ifndef SHOAL_IO_CHECKPOINT_STREAM_H
#define SHOAL_IO_CHECKPOINT_STREAM_H

#include "base/hash.h"
#include "io/checkpoint.h"
#include "mesh/mesh.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    FILE *file; // NULL to measure only
    uint64_t size, hash;
    bool keeps;  // whether it gathers what is put in `bytes`; cleared if memory runs out
    char *bytes; // for free()
    size_t room;
} Writer;

typedef struct {
    FILE *file;
    Location where;
    uint32_t format, model;
    uint64_t left; // before the hash
    ShoalError *error;
} Reader;

static inline void put(Writer *writer, const void *data, size_t size) {
    if (writer->keeps && writer->size + size > writer->room) {
        writer->room = (size_t)writer->size + size + (1 << 16);
        writer->bytes = resize_array(writer->bytes, writer->room, 1, &writer->keeps);
    }
    if (writer->keeps && size > 0) {
        memcpy(writer->bytes + writer->size, data, size);
    }
    writer->size += size;
    if (writer->file && size > 0) {
        writer->hash = hash_bytes(writer->hash, data, size);
        fwrite(data, 1, size, writer->file);
    }
}

static inline void put_count(Writer *writer, size_t count) {
    put(writer, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
}

static inline bool reject_part(const Reader *reader, const char *part) {
    return REJECT(reader->error, reader->where, "the checkpoint is damaged: %s is not valid", part);
}

static inline bool take(Reader *reader, void *to, uint64_t size) {
    if (size > reader->left) {
        return reject_part(reader, "a length in it");
    }
    reader->left -= size;
    return fread(to, 1, size, reader->file) == size ||
           REJECT(reader->error, reader->where, "cannot be read to its end");
}

// For free(), with zeros after it.
static inline void *take_array(Reader *reader, uint64_t count, size_t size) {
    void *array = count * size <= reader->left || reject_part(reader, "a length in it")
                      ? allocate(count + 1, size, reader->error)
                      : NULL;
    if (array && !take(reader, array, count * size)) {
        free(array);
        return NULL;
    }
    return array;
}

static inline bool all_within(const float *numbers, size_t count, float most) {
    size_t i = 0;
    while (i < count && fabsf(numbers[i]) <= most) {
        i++;
    }
    return i == count;
}

void put_mesh(Writer *writer, const TriangleMesh *mesh);

// `wanted` is whether it must have triangles, or must have none.
bool take_mesh(Reader *reader, TriangleMesh *mesh, bool wanted, float farthest);

// The part that says where the scene's files were. `path` is the checkpoint's own.
void put_resources(Writer *writer, const Scene *scene, const char *path);

// Gives a scene whose meshes, skins and camera have been read its held files.
bool take_resources(Reader *reader, Scene *scene);

#endif
