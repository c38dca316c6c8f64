// A glTF file's JSON, with every member checked as it is read. The first failure sets `failed`.
// From then on nothing is found, so a caller need only look before it follows a pointer into data.
#ifndef SHOAL_MESH_READ_GLTF_DOCUMENT_H
#define SHOAL_MESH_READ_GLTF_DOCUMENT_H

#include "mesh/read/builder.h"

#include <cJSON.h>

typedef enum {
    GLTF_ACCESSORS,
    GLTF_BUFFERS,
    GLTF_VIEWS,
    GLTF_IMAGES,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_TABLES,
} GltfTable;

typedef struct {
    const uint8_t *start;
    size_t size;
} ByteRange;

typedef struct GltfItem {
    const cJSON *json;
    char *bytes; // a buffer's or a compressed view's, once they are read
    size_t size;
    struct GltfItem *parent; // a node's
    bool is_open;            // a node, while its children are visited
    bool is_loaded;          // an image, which is then ...
    uint8_t texture;         // ... this texture of the mesh
} GltfItem;

typedef struct {
    MeshBuilder *builder;
    bool failed;
    bool is_version_1; // whose items go by name, and not by number
    cJSON *root;
    ByteRange chunk; // the data within a GLB
    GltfItem *items[GLTF_TABLES];
    uint32_t counts[GLTF_TABLES];
} Gltf;

// Call gltf_close even after a failure.
bool gltf_open(Gltf *gltf, MeshBuilder *builder);
void gltf_close(Gltf *gltf);

// Rejects the file as damaged, unless it has failed already. Always false.
PRINTF_LIKE(2, 3) bool gltf_reject(Gltf *gltf, const char *format, ...);

// Takes note of the result of a call that fills the builder's error. Returns whether all is well.
static inline bool gltf_note(Gltf *gltf, bool ok) {
    gltf->failed |= !ok;
    return !gltf->failed;
}

static inline bool gltf_spend(Gltf *gltf, uint64_t work) {
    return !gltf->failed && gltf_note(gltf, mesh_builder_spend(gltf->builder, work));
}

// In all of these `object` may be NULL. What is absent gives NULL, or `otherwise`.
const cJSON *gltf_member(Gltf *gltf, const cJSON *object, const char *key);
const cJSON *gltf_object(Gltf *gltf, const cJSON *object, const char *key);
const cJSON *gltf_extension(Gltf *gltf, const cJSON *object, const char *name);
const cJSON *gltf_first(Gltf *gltf, const cJSON *object, const char *key); // of an array
const char *gltf_string(Gltf *gltf, const cJSON *object, const char *key, const char *otherwise);
double gltf_number(Gltf *gltf, const cJSON *object, const char *key, double otherwise);
uint32_t gltf_integer(Gltf *gltf, const cJSON *object, const char *key, uint32_t otherwise);

// Returns whether they are there, and leaves `numbers` alone if not.
bool gltf_numbers(Gltf *gltf, const cJSON *object, const char *key, int count, double *numbers);

// The item that a value names, or that a member does.
GltfItem *gltf_resolve(Gltf *gltf, const cJSON *value, GltfTable table);
GltfItem *gltf_item(Gltf *gltf, const cJSON *object, const char *key, GltfTable table);

static inline const cJSON *gltf_json(const GltfItem *item) {
    return item ? item->json : NULL;
}

#endif
