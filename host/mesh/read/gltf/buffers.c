// A glTF file's binary data.
#include "mesh/read/gltf/gltf.h"

#include <meshoptimizer.h>

#include <stdlib.h>
#include <string.h>

// ---- URIs ----

bool uri_holds_data(const char *uri) {
    return strncmp(uri, "data:", 5) == 0;
}

static int hex_digit(char letter) {
    if (letter >= '0' && letter <= '9') {
        return letter - '0';
    }
    int lower = letter | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

// Decodes percent escapes such as %20, as far as there is room. Returns the size.
static size_t unescape(const char *text, char *bytes, size_t room) {
    size_t size = 0;
    for (; *text && size < room; size++) {
        bool escaped = *text == '%' && hex_digit(text[1]) >= 0 && hex_digit(text[2]) >= 0;
        bytes[size] = (char)(escaped ? 16 * hex_digit(text[1]) + hex_digit(text[2]) : *text);
        text += escaped ? 3 : 1;
    }
    return size;
}

static int base64_digit(char letter) {
    if (letter >= 'A' && letter <= 'Z') {
        return letter - 'A';
    }
    if (letter >= 'a' && letter <= 'z') {
        return letter - 'a' + 26;
    }
    if (letter >= '0' && letter <= '9') {
        return letter - '0' + 52;
    }
    if (letter == '+' || letter == '-') {
        return 62;
    }
    return letter == '/' || letter == '_' ? 63 : -1;
}

// In place.
static bool decode_base64(Asset *data) {
    size_t size = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t i = 0; i < data->size; i++) {
        int digit = base64_digit(data->bytes[i]);
        if (digit >= 0) {
            bits = bits << 6 | (uint32_t)digit;
            bit_count += 6;
        } else if (!strchr("= \r\n", data->bytes[i])) {
            return false;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            data->bytes[size++] = (char)(bits >> bit_count & 0xFF);
        }
    }
    data->size = size;
    data->bytes[size] = '\0';
    return true;
}

bool uri_decode(Gltf *gltf, const char *uri, Asset *data) {
    const char *comma = strchr(uri, ',');
    if (!comma) {
        return gltf_reject(gltf, "a data URI has no data");
    }
    size_t room = strlen(comma);
    data->bytes = allocate(room, 1, gltf->builder->error);
    if (!data->bytes) {
        return gltf_note(gltf, false);
    }
    data->size = unescape(comma + 1, data->bytes, room - 1);
    if (comma - uri >= 7 && strncmp(comma - 7, ";base64", 7) == 0 && !decode_base64(data)) {
        free(data->bytes);
        data->bytes = NULL;
        return gltf_reject(gltf, "a data URI is not valid base64");
    }
    return true;
}

// Some exporters do not escape a file's name, so the literal name is tried too.
void uri_find(const Gltf *gltf, const char *uri, char path[OS_PATH_SIZE]) {
    char name[OS_PATH_SIZE];
    char literal[OS_PATH_SIZE];
    const char *owner = gltf->builder->file.path;
    if (!find_sidecar(owner, (Word){name, unescape(uri, name, sizeof name)}, path) &&
        find_sidecar(owner, word_of(uri), literal)) {
        memcpy(path, literal, OS_PATH_SIZE);
    }
}

// ---- Buffer views, compressed or not ----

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

static ByteRange buffer_bytes(Gltf *gltf, GltfItem *buffer) {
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
static ByteRange range_bytes(Gltf *gltf, const cJSON *range) {
    GltfItem *buffer = gltf_item(gltf, range, "buffer", GLTF_BUFFERS);
    if (!buffer) {
        gltf_reject(gltf, "a buffer view has no `buffer`");
        return (ByteRange){0};
    }
    ByteRange whole = buffer_bytes(gltf, buffer);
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

// meshoptimizer's own filter rounds differently from one version or instruction set to another.
// These quaternions place instances, so they must give the same bits everywhere.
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
    ByteRange from = range_bytes(gltf, compression);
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
        return range_bytes(gltf, view->json);
    }
    return view->bytes || decompress(gltf, view, compression)
               ? (ByteRange){(const uint8_t *)view->bytes, view->size}
               : (ByteRange){0};
}

// ---- Accessors: typed arrays within buffer views ----

static ScalarType type_of(Gltf *gltf, const cJSON *object) {
    static const struct {
        uint32_t code;
        ScalarType type;
    } types[] = {{5120, {1, SCALAR_SIGNED}},   {5121, {1, SCALAR_UNSIGNED}},
                 {5122, {2, SCALAR_SIGNED}},   {5123, {2, SCALAR_UNSIGNED}},
                 {5125, {4, SCALAR_UNSIGNED}}, {5126, {4, SCALAR_REAL}}};
    uint32_t code = gltf_integer(gltf, object, "componentType", 0);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].code == code) {
            return types[i].type;
        }
    }
    gltf_reject(gltf, "`componentType` cannot be %u", code);
    return types[0].type;
}

static uint32_t width_of(const char *type) {
    static const char *const names[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    for (uint32_t width = 1; width < COUNT_OF(names); width++) {
        if (strcmp(type, names[width]) == 0) {
            return width;
        }
    }
    return strcmp(type, "MAT4") == 0 ? 16 : 0;
}

// `object` has a view and an offset within it, and `count` is not 0.
static const uint8_t *locate(Gltf *gltf, const cJSON *object, uint32_t count, size_t size,
                             size_t stride) {
    ByteRange view = gltf_view(gltf, gltf_item(gltf, object, "bufferView", GLTF_VIEWS));
    uint32_t offset = gltf_integer(gltf, object, "byteOffset", 0);
    if (stride < size || offset + (uint64_t)(count - 1) * stride + size > view.size) {
        gltf_reject(gltf, "an accessor does not fit its buffer view");
    }
    return gltf->failed ? NULL : view.start + offset;
}

static double sparse_index(const Accessor *accessor, uint32_t i) {
    return scalar_read(accessor->sparse_indices + (size_t)i * accessor->sparse_type.size,
                       accessor->sparse_type, false);
}

static void read_sparse(Gltf *gltf, const cJSON *sparse, Accessor *accessor) {
    uint32_t count = accessor->sparse_count = gltf_integer(gltf, sparse, "count", 0);
    if (count == 0) {
        return;
    }
    const cJSON *indices = gltf_object(gltf, sparse, "indices");
    ScalarType type = accessor->sparse_type = type_of(gltf, indices);
    size_t size = (size_t)accessor->width * accessor->type.size;
    accessor->sparse_indices = locate(gltf, indices, count, type.size, type.size);
    accessor->sparse_values = locate(gltf, gltf_object(gltf, sparse, "values"), count, size, size);
    double last = -1;
    for (uint32_t i = 0; i < count && accessor->sparse_indices && gltf_spend(gltf, 1); i++) {
        double index = sparse_index(accessor, i);
        if (!(index > last && index < accessor->count)) {
            gltf_reject(gltf, "a sparse accessor's indices are out of order or of range");
        }
        last = index;
    }
}

Accessor gltf_accessor(Gltf *gltf, const cJSON *object, const char *key, uint32_t least_width) {
    const cJSON *json = gltf_json(gltf_item(gltf, object, key, GLTF_ACCESSORS));
    if (!json) {
        return (Accessor){0};
    }
    Accessor accessor = {.count = gltf_integer(gltf, json, "count", 0)};
    accessor.width = width_of(gltf_string(gltf, json, "type", ""));
    accessor.type = type_of(gltf, json);
    accessor.is_normalized = cJSON_IsTrue(gltf_member(gltf, json, "normalized"));
    if (accessor.width < least_width) {
        gltf_reject(gltf, "the accessor of `%s` has a wrong `type`", key);
    }
    const cJSON *view = gltf_json(gltf_item(gltf, json, "bufferView", GLTF_VIEWS));
    if (view && accessor.count > 0) {
        size_t size = (size_t)accessor.width * accessor.type.size;
        accessor.stride = gltf_integer(gltf, gltf->is_version_1 ? json : view, "byteStride", 0);
        accessor.stride = accessor.stride ? accessor.stride : size;
        accessor.start = locate(gltf, json, accessor.count, size, accessor.stride);
    }
    read_sparse(gltf, gltf_object(gltf, json, "sparse"), &accessor);
    return gltf->failed ? (Accessor){0} : accessor;
}

static const uint8_t *find_element(const Accessor *accessor, uint32_t index) {
    uint32_t low = 0;
    for (uint32_t high = accessor->sparse_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (sparse_index(accessor, middle) < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low < accessor->sparse_count && sparse_index(accessor, low) == index) {
        return accessor->sparse_values + (size_t)low * accessor->width * accessor->type.size;
    }
    return accessor->start ? accessor->start + index * accessor->stride : NULL;
}

void accessor_read(const Accessor *accessor, uint32_t index, uint32_t width, double *numbers) {
    ASSERT(index < accessor->count && width <= accessor->width);
    const uint8_t *element = find_element(accessor, index);
    ScalarType type = accessor->type;
    for (size_t i = 0; i < width; i++) {
        numbers[i] = element ? scalar_read(element + i * type.size, type, false) : 0;
        if (accessor->is_normalized && type.kind != SCALAR_REAL) {
            numbers[i] = greater(numbers[i] / scalar_full(type), -1);
        }
    }
}
