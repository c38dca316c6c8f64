// Typed arrays within buffer views.
#ifndef SHOAL_MESH_READ_GLTF_ACCESSOR_H
#define SHOAL_MESH_READ_GLTF_ACCESSOR_H

#include "mesh/read/gltf/document.h"
#include "mesh/read/scalar.h"

typedef struct {
    uint32_t count; // of elements; 0 for one that is absent
    uint32_t width; // numbers in each
    ScalarType type;
    bool is_normalized;
    const uint8_t *start; // NULL where all are 0
    size_t stride;
    uint32_t sparse_count; // of elements that replace those
    ScalarType sparse_type;
    const uint8_t *sparse_indices, *sparse_values;
} Accessor;

// The one that a member names, with all its elements within their buffer, and at least
// `least_width` numbers in each. Absent after a failure.
Accessor gltf_accessor(Gltf *gltf, const cJSON *object, const char *key, uint32_t least_width);

// The first `width` numbers of an element, both of which must be there.
void accessor_read(const Accessor *accessor, uint32_t index, uint32_t width, double *numbers);

#endif
