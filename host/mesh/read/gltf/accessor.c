#include "mesh/read/gltf/accessor.h"

#include "mesh/read/gltf/view.h"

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
    const uint8_t *element = find_element(accessor, index);
    ScalarType type = accessor->type;
    for (size_t i = 0; i < width; i++) {
        numbers[i] = element ? scalar_read(element + i * type.size, type, false) : 0;
        if (accessor->is_normalized && type.kind != SCALAR_REAL) {
            numbers[i] = greater(numbers[i] / scalar_full(type), -1);
        }
    }
}
