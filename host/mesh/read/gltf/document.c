#include "mesh/read/gltf/gltf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { GLB_HEADER_SIZE = 20, CHUNK_HEADER_SIZE = 8 };

static const char *const TABLE_KEYS[GLTF_TABLES] = {
    "accessors", "buffers",  "bufferViews", "images", "materials", "meshes",
    "nodes",     "samplers", "scenes",      "skins",  "textures"};

static const char *const HONORED_EXTENSIONS[] = {
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",   "KHR_texture_transform",   "KHR_animation_pointer",
    "KHR_lights_punctual"}; // these two leave a mesh as it is

bool gltf_reject(Gltf *gltf, const char *format, ...) {
    if (gltf->failed) {
        return false;
    }
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    gltf->failed = true;
    return REJECT_MESH(gltf->builder, "is damaged: %s; export it again", cause);
}

const cJSON *gltf_member(Gltf *gltf, const cJSON *object, const char *key) {
    const cJSON *member = cJSON_IsObject(object) ? object->child : NULL;
    uint64_t work = 1;
    for (; member && strcmp(member->string, key) != 0; member = member->next) {
        work++;
    }
    return gltf_spend(gltf, work) && !cJSON_IsNull(member) ? member : NULL;
}

static const cJSON *typed_member(Gltf *gltf, const cJSON *object, const char *key, int type,
                                 const char *kind) {
    const cJSON *member = gltf_member(gltf, object, key);
    if (member && !(member->type & type)) {
        gltf_reject(gltf, "`%s` is not %s", key, kind);
        return NULL;
    }
    return member;
}

const cJSON *gltf_object(Gltf *gltf, const cJSON *object, const char *key) {
    return typed_member(gltf, object, key, cJSON_Object, "an object");
}

const cJSON *gltf_extension(Gltf *gltf, const cJSON *object, const char *name) {
    return gltf_object(gltf, gltf_object(gltf, object, "extensions"), name);
}

const cJSON *gltf_first(Gltf *gltf, const cJSON *object, const char *key) {
    const cJSON *array = typed_member(gltf, object, key, cJSON_Array, "an array");
    return array ? array->child : NULL;
}

const char *gltf_string(Gltf *gltf, const cJSON *object, const char *key, const char *otherwise) {
    const cJSON *member = typed_member(gltf, object, key, cJSON_String, "a string");
    return member ? member->valuestring : otherwise;
}

double gltf_number(Gltf *gltf, const cJSON *object, const char *key, double otherwise) {
    const cJSON *member = typed_member(gltf, object, key, cJSON_Number, "a number");
    return member ? member->valuedouble : otherwise;
}

static bool is_whole(double number) {
    return number >= 0 && number <= UINT32_MAX && number == (uint32_t)number;
}

uint32_t gltf_integer(Gltf *gltf, const cJSON *object, const char *key, uint32_t otherwise) {
    double number = gltf_number(gltf, object, key, otherwise);
    if (!is_whole(number)) {
        gltf_reject(gltf, "`%s` cannot be %g", key, number);
        return otherwise;
    }
    return (uint32_t)number;
}

bool gltf_numbers(Gltf *gltf, const cJSON *object, const char *key, int count, double *numbers) {
    const cJSON *item = gltf_first(gltf, object, key);
    if (!item) {
        return false;
    }
    int found = 0;
    for (; item && found < count && cJSON_IsNumber(item); item = item->next) {
        numbers[found++] = item->valuedouble;
    }
    return (found == count && !item) || gltf_reject(gltf, "`%s` is not %d numbers", key, count);
}

GltfItem *gltf_resolve(Gltf *gltf, const cJSON *value, GltfTable table) {
    if (!value || gltf->failed) {
        return NULL;
    }
    GltfItem *items = gltf->items[table];
    if (cJSON_IsNumber(value) && is_whole(value->valuedouble) &&
        value->valuedouble < gltf->counts[table]) {
        return &items[(uint32_t)value->valuedouble];
    }
    for (uint32_t i = 0; cJSON_IsString(value) && i < gltf->counts[table] && gltf_spend(gltf, 1);
         i++) {
        if (items[i].json->string && strcmp(items[i].json->string, value->valuestring) == 0) {
            return &items[i];
        }
    }
    gltf_reject(gltf, "it names one of its `%s` that is not there", TABLE_KEYS[table]);
    return NULL;
}

GltfItem *gltf_item(Gltf *gltf, const cJSON *object, const char *key, GltfTable table) {
    return gltf_resolve(gltf, gltf_member(gltf, object, key), table);
}

static bool list_items(Gltf *gltf, GltfTable table) {
    const char *key = TABLE_KEYS[table];
    const cJSON *list = typed_member(gltf, gltf->root, key, cJSON_Array | cJSON_Object, "an array");
    gltf->items[table] =
        allocate((size_t)cJSON_GetArraySize(list), sizeof(GltfItem), gltf->builder->error);
    if (!gltf->items[table]) {
        return gltf_note(gltf, false);
    }
    for (const cJSON *json = list ? list->child : NULL; json; json = json->next) {
        gltf->items[table][gltf->counts[table]++].json = json;
        const cJSON *name = gltf_member(gltf, json, "name");
        if (!cJSON_IsObject(json)) {
            gltf_reject(gltf, "one of its `%s` is not an object", key);
        } else if (name && !cJSON_IsString(name)) {
            mesh_builder_warn(gltf->builder, "has a `name` in its `%s` that is not a string", key);
        }
    }
    return !gltf->failed;
}

static bool check_extension(Gltf *gltf, const char *name) {
    for (size_t i = 0; i < COUNT_OF(HONORED_EXTENSIONS); i++) {
        if (strcmp(name, HONORED_EXTENSIONS[i]) == 0) {
            return true;
        }
    }
    char quote[QUOTE_SIZE];
    return REJECT_MESH(
        gltf->builder, "requires the extension %s, which Shoal does not read; export it without%s",
        word_quote(word_of(name), quote), strstr(name, "compression") ? " compression" : " that");
}

static bool check_demands(Gltf *gltf) {
    const cJSON *asset = gltf_object(gltf, gltf->root, "asset");
    const cJSON *version = gltf_member(gltf, asset, "version");
    const char *least = gltf_string(gltf, asset, "minVersion", "2.0");
    least = cJSON_IsString(version) && version->valuestring[0] > '2' ? version->valuestring : least;
    if (!gltf->failed && strcmp(least, "2.0") > 0) {
        char quote[QUOTE_SIZE];
        return REJECT_MESH(gltf->builder, "requires glTF %s; export it as glTF 2.0",
                           word_quote(word_of(least), quote));
    }
    gltf->is_version_1 = cJSON_IsObject(gltf_member(gltf, gltf->root, "meshes"));
    bool ok = true;
    // No extension changes what a camera does.
    for (const cJSON *name = gltf_first(gltf, gltf->root, "extensionsRequired");
         ok && name && !gltf->builder->source->is_camera; name = name->next) {
        ok = cJSON_IsString(name) ? check_extension(gltf, name->valuestring)
                                  : gltf_reject(gltf, "an extension's name is not a string");
    }
    return gltf_note(gltf, ok);
}

// In version 1 the data follows the JSON at once. In version 2 it is a chunk with a header.
static bool split_glb(Gltf *gltf, ByteRange *text) {
    const Asset *file = &gltf->builder->file;
    if (file->size < GLB_HEADER_SIZE || asset_integer(file, 8, 4, false) > file->size ||
        asset_integer(file, 12, 4, false) > file->size - GLB_HEADER_SIZE) {
        return REJECT_MESH(gltf->builder, "is cut short or is not GLB; export it again");
    }
    const uint8_t *bytes = (const uint8_t *)file->bytes;
    *text = (ByteRange){bytes + GLB_HEADER_SIZE, (size_t)asset_integer(file, 12, 4, false)};
    size_t at = (GLB_HEADER_SIZE + text->size + 3) / 4 * 4;
    if (asset_integer(file, 4, 4, false) == 1 && at <= file->size) {
        gltf->chunk = (ByteRange){bytes + at, file->size - at};
    } else if (at + CHUNK_HEADER_SIZE <= file->size && asset_has(file, at + 4, "BIN")) {
        size_t size = (size_t)asset_integer(file, at, 4, false);
        at += CHUNK_HEADER_SIZE;
        gltf->chunk = (ByteRange){bytes + at, size < file->size - at ? size : file->size - at};
    }
    return true;
}

static bool parse(Gltf *gltf) {
    Asset *file = &gltf->builder->file;
    bool is_glb = asset_has(file, 0, "glTF");
    if (!is_glb && !scanner_convert(file, gltf->builder->error)) {
        return false;
    }
    ByteRange text = {(const uint8_t *)file->bytes, file->size};
    if (is_glb && !split_glb(gltf, &text)) {
        return false;
    }
    const char *start = (const char *)text.start;
    const char *end = start;
    gltf->root = cJSON_ParseWithLengthOpts(start, text.size, &end, false);
    uint32_t line = 1;
    for (const char *at = start; !gltf->root && at < end; at++) {
        line += *at == '\n';
    }
    return cJSON_IsObject(gltf->root) ||
           REJECT_MESH(gltf->builder,
                       "is cut short or is not glTF: its JSON fails on line %u; export it again",
                       line);
}

// Lists the files of all buffers or all images, of which only some may be read.
static void uri_note_files(Gltf *gltf, GltfTable table) {
    for (uint32_t i = 0; i < gltf->counts[table] && !gltf->failed; i++) {
        const char *uri =
            cJSON_GetStringValue(gltf_member(gltf, gltf->items[table][i].json, "uri"));
        if (uri && !uri_holds_data(uri)) {
            char path[OS_PATH_SIZE];
            uri_find(gltf, uri, path);
            gltf_note(gltf, mesh_builder_note(gltf->builder, path));
        }
    }
}

bool gltf_open(Gltf *gltf, MeshBuilder *builder) {
    *gltf = (Gltf){.builder = builder};
    bool ok = parse(gltf) && check_demands(gltf);
    for (GltfTable table = GLTF_ACCESSORS; ok && table < GLTF_TABLES; table++) {
        ok = list_items(gltf, table);
    }
    if (ok) {
        uri_note_files(gltf, GLTF_BUFFERS);
        uri_note_files(gltf, GLTF_IMAGES);
    }
    return gltf_note(gltf, ok);
}

void gltf_close(Gltf *gltf) {
    for (GltfTable table = GLTF_ACCESSORS; table < GLTF_TABLES; table++) {
        for (uint32_t i = 0; i < gltf->counts[table]; i++) {
            free(gltf->items[table][i].bytes);
        }
        free(gltf->items[table]);
    }
    cJSON_Delete(gltf->root);
}
