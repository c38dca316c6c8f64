// What the files that read glTF share. Every JSON member is checked as it is read. The first
// failure sets `failed`, and from then on every lookup finds nothing. So a caller needs to check
// only before it follows a pointer into binary data.
#pragma once

#include "base/os/os.h"
#include "mesh/read/builder.h"
#include "mesh/read/scanner.h"

#include <cJSON.h>

// ---- document.c: the JSON ----

enum { GLTF_DEEPEST_NODE = 1024 };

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
    bool is_open;            // of a node: its children are being visited
    bool is_loaded;          // of an image: `texture` is set
    uint8_t texture;         // of an image: see Material.texture
} GltfItem;

typedef struct {
    MeshBuilder *builder;
    bool failed;
    bool is_version_1; // glTF 1 refers to items by name, not by index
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

// Records the result of a call that reports through the builder's error. Returns !failed.
static inline bool gltf_note(Gltf *gltf, bool ok) {
    gltf->failed |= !ok;
    return !gltf->failed;
}

static inline bool gltf_spend(Gltf *gltf, uint64_t work) {
    return !gltf->failed && gltf_note(gltf, mesh_builder_spend(gltf->builder, work));
}

// In all of these `object` may be NULL. An absent member gives NULL, or `otherwise`.
const cJSON *gltf_member(Gltf *gltf, const cJSON *object, const char *key);
const cJSON *gltf_object(Gltf *gltf, const cJSON *object, const char *key);
const cJSON *gltf_extension(Gltf *gltf, const cJSON *object, const char *name);
// An array's first element.
const cJSON *gltf_first(Gltf *gltf, const cJSON *object, const char *key);
const char *gltf_string(Gltf *gltf, const cJSON *object, const char *key, const char *otherwise);
double gltf_number(Gltf *gltf, const cJSON *object, const char *key, double otherwise);
uint32_t gltf_integer(Gltf *gltf, const cJSON *object, const char *key, uint32_t otherwise);

// Returns whether the member is there. If not, `numbers` is unchanged.
bool gltf_numbers(Gltf *gltf, const cJSON *object, const char *key, int count, double *numbers);

// The item of a table that a JSON value refers to, or that an object's member refers to.
GltfItem *gltf_resolve(Gltf *gltf, const cJSON *value, GltfTable table);
GltfItem *gltf_item(Gltf *gltf, const cJSON *object, const char *key, GltfTable table);

static inline const cJSON *gltf_json(const GltfItem *item) {
    return item ? item->json : NULL;
}

// ---- buffers.c: URIs, buffer views and accessors ----

bool uri_holds_data(const char *uri);

// Fills `bytes`, for free(), and `size` from a URI that holds data.
bool uri_decode(Gltf *gltf, const char *uri, Asset *data);

// The path of the file that a URI without data names.
void uri_find(const Gltf *gltf, const char *uri, char path[OS_PATH_SIZE]);

// The bytes of a buffer view, which last as long as the document. They are empty after a failure. A
// NULL `view` is a failure.
ByteRange gltf_view(Gltf *gltf, GltfItem *view);

typedef struct {
    uint32_t count; // of elements; 0 for one that is absent
    uint32_t width; // numbers in each
    ScalarType type;
    bool is_normalized;
    const uint8_t *start; // NULL where all are 0
    size_t stride;
    uint32_t sparse_count; // how many elements are overridden
    ScalarType sparse_type;
    const uint8_t *sparse_indices, *sparse_values;
} Accessor;

// The accessor that a member refers to. Its elements are checked to lie within their buffer, and to
// have at least `least_width` numbers each. After a failure its count is 0.
Accessor gltf_accessor(Gltf *gltf, const cJSON *object, const char *key, uint32_t least_width);

// Reads the first `width` numbers of an element.
void accessor_read(const Accessor *accessor, uint32_t index, uint32_t width, double *numbers);

// ---- surface.c: the base color of a material, and its holes ----

typedef struct {
    Material material;
    double factor[4]; // linear
    Accessor colors, texcoords;
    double mapping[2][3]; // from (u, v, 1) to the texture's coordinates
} GltfSurface;

// Any fault in the material is only a warning.
GltfSurface gltf_surface(Gltf *gltf, const cJSON *primitive, uint32_t vertex_count);

void surface_paint(const GltfSurface *surface, uint32_t vertex, FaceCorner *corner);
