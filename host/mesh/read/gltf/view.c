#include "mesh/read/gltf/view.h"

#include "mesh/read/gltf/uri.h"

#include <meshoptimizer.h>

#include <stdlib.h>
#include <string.h>

enum {
    WORK_PER_FILE = 1 << 12,
    MAX_STRIDE = 256,    // of compressed attributes
    MAX_EXPANSION = 128, // twice what the codecs can reach
};

static bool load_buffer(Gltf *gltf, GltfItem *buffer, const char *uri) {
    char path[OS_PATH_SIZE];
    Asset data = {.kind = "buffer", .path = path, .where = gltf->builder->source->where};
    bool ok = false;
    if (uri_holds_data(uri)) {
        ok = uri_decode(gltf, uri, &data);
    } else {
        uri_find(gltf, uri, path);
        ok = gltf_note(gltf, mesh_builder_read(gltf->builder, &data));
    }
    buffer->bytes = data.bytes;
    buffer->size = data.size;
    return ok && gltf_spend(gltf, WORK_PER_FILE + data.size / 8);
}

static ByteRange buffer_span(Gltf *gltf, GltfItem *buffer) {
    const char *uri = gltf_string(gltf, buffer->json, "uri", NULL);
    const char *name = buffer->json->string;
    if (name ? strstr(name, "binary_glTF") != NULL : !uri && buffer == gltf->items[GLTF_BUFFERS]) {
        return gltf->chunk;
    }
    bool ok = buffer->bytes ||
              (uri ? load_buffer(gltf, buffer, uri) : gltf_reject(gltf, "a buffer has no `uri`"));
    return ok ? (ByteRange){(const uint8_t *)buffer->bytes, buffer->size} : (ByteRange){0};
}

// `range` has a buffer, and an offset and a length within it.
static ByteRange range_span(Gltf *gltf, const cJSON *range) {
    GltfItem *buffer = gltf_item(gltf, range, "buffer", GLTF_BUFFERS);
    if (!buffer) {
        gltf_reject(gltf, "a buffer view has no `buffer`");
        return (ByteRange){0};
    }
    ByteRange whole = buffer_span(gltf, buffer);
    uint32_t offset = gltf_integer(gltf, range, "byteOffset", 0);
    uint32_t size = gltf_integer(gltf, range, "byteLength", 0);
    if (!gltf->failed && (!whole.start || (uint64_t)offset + size > whole.size)) {
        gltf_note(gltf, REJECT_MESH(gltf->builder,
                                    "has a buffer that is cut short, at %zu of %.0f bytes; copy "
                                    "or export it again",
                                    whole.size, (double)offset + size));
    }
    return gltf->failed ? (ByteRange){0} : (ByteRange){whole.start + offset, size};
}

// meshoptimizer's own rounds as its version and instruction set please, and these place instances.
static void unpack_quaternions(char *bytes, size_t count) {
    for (int16_t stored[4]; count > 0; count--, bytes += sizeof stored) {
        memcpy(stored, bytes, sizeof stored);
        double unit = sqrt(0.5) / (stored[3] | 3);
        Point small = {{stored[0] * unit, stored[1] * unit, stored[2] * unit}};
        const double parts[4] = {sqrt(greater(1 - point_dot(small, small), 0)), small.at[0],
                                 small.at[1], small.at[2]};
        int largest = stored[3] & 3;
        for (int i = 0; i < 4; i++) {
            double part = INT16_MAX * lesser(greater(parts[i], -1), 1);
            stored[(largest + i) % 4] = (int16_t)(part < 0 ? part - 0.5 : part + 0.5);
        }
        memcpy(bytes, stored, sizeof stored);
    }
}

// The octahedral filter is for normals and tangents, which are not read.
static bool unfilter(const char *filter, char *bytes, size_t count, size_t stride) {
    if (strcmp(filter, "EXPONENTIAL") == 0) {
        meshopt_decodeFilterExp(bytes, count, stride);
        return true;
    }
    if (strcmp(filter, "QUATERNION") == 0 && stride == 4 * sizeof(int16_t)) {
        unpack_quaternions(bytes, count);
        return true;
    }
    return strcmp(filter, "NONE") == 0;
}

// meshoptimizer checks the data, but asserts on its other arguments.
static bool decode(const char *mode, const char *filter, ByteRange from, char *to, size_t count,
                   size_t stride) {
    if (strcmp(mode, "ATTRIBUTES") == 0) {
        return stride % 4 == 0 && stride <= MAX_STRIDE &&
               meshopt_decodeVertexBuffer(to, count, stride, from.start, from.size) == 0 &&
               unfilter(filter, to, count, stride);
    }
    if (stride != 2 && stride != 4) {
        return false;
    }
    if (strcmp(mode, "TRIANGLES") == 0) {
        return count % 3 == 0 &&
               meshopt_decodeIndexBuffer(to, count, stride, from.start, from.size) == 0;
    }
    return strcmp(mode, "INDICES") == 0 &&
           meshopt_decodeIndexSequence(to, count, stride, from.start, from.size) == 0;
}

static bool decompress(Gltf *gltf, GltfItem *view, const cJSON *compression) {
    ByteRange from = range_span(gltf, compression);
    uint32_t count = gltf_integer(gltf, compression, "count", 0);
    uint32_t stride = gltf_integer(gltf, compression, "byteStride", 0);
    const char *mode = gltf_string(gltf, compression, "mode", "");
    const char *filter = gltf_string(gltf, compression, "filter", "NONE");
    uint64_t size = (uint64_t)count * stride;
    if (size == 0 || size > MAX_EXPANSION * (uint64_t)from.size || !gltf_spend(gltf, size / 4)) {
        return gltf_reject(gltf, "a compressed buffer view has a wrong size");
    }
    char *bytes = allocate(count, stride, gltf->builder->error);
    if (!gltf_note(gltf, bytes != NULL) || !decode(mode, filter, from, bytes, count, stride)) {
        free(bytes);
        return gltf_reject(gltf, "data in EXT_meshopt_compression cannot be decoded");
    }
    view->bytes = bytes;
    view->size = (size_t)size;
    return true;
}

ByteRange gltf_view(Gltf *gltf, GltfItem *view) {
    if (!view) {
        gltf_reject(gltf, "a `bufferView` is missing");
        return (ByteRange){0};
    }
    const cJSON *compression = gltf_extension(gltf, view->json, "EXT_meshopt_compression");
    if (!compression) {
        return range_span(gltf, view->json);
    }
    return view->bytes || decompress(gltf, view, compression)
               ? (ByteRange){(const uint8_t *)view->bytes, view->size}
               : (ByteRange){0};
}
