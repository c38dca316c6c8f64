#include "mesh/read/gltf/gltf.h"

enum { CODE_CLAMP = 33071, CODE_MIRROR = 33648 };

static const GltfSurface PLAIN = {.factor = {1, 1, 1, 1}, .mapping = {{1, 0, 0}, {0, 1, 0}}};

static void load_image(Gltf *gltf, GltfItem *image) {
    MeshBuilder *builder = gltf->builder;
    const cJSON *binary = gltf_extension(gltf, image->json, "KHR_binary_glTF");
    const char *uri = binary ? NULL : gltf_string(gltf, image->json, "uri", NULL);
    Asset picture = {
        .kind = "texture in", .path = builder->file.path, .where = builder->file.where};
    if (gltf->failed) {
        return;
    }
    if (uri && !uri_holds_data(uri)) {
        char path[OS_PATH_SIZE];
        uri_find(gltf, uri, path);
        gltf_note(gltf, texture_add_file(builder, path, &image->texture));
        return;
    }
    if (uri) {
        uri_decode(gltf, uri, &picture);
    } else {
        ByteRange view = gltf_view(
            gltf, gltf_item(gltf, binary ? binary : image->json, "bufferView", GLTF_VIEWS));
        gltf_note(gltf, view.start && asset_fill(&picture, view.start, view.size, builder->error));
    }
    gltf_note(gltf, picture.bytes && texture_add(builder, &picture, &image->texture));
}

static void read_texture(Gltf *gltf, const cJSON *texture, Material *material) {
    GltfItem *image = gltf_item(gltf, texture, "source", GLTF_IMAGES);
    if (!image && !gltf->failed) {
        mesh_builder_warn(gltf->builder, "has a texture with no PNG or JPEG; export it with those");
    }
    if (!image || gltf->builder->source->skips_textures) {
        return;
    }
    if (!image->is_loaded) {
        image->is_loaded = true;
        load_image(gltf, image);
    }
    material->texture = image->texture;
    const cJSON *sampler = gltf_json(gltf_item(gltf, texture, "sampler", GLTF_SAMPLERS));
    for (int i = 0; i < 2; i++) {
        uint32_t code = gltf_integer(gltf, sampler, i ? "wrapT" : "wrapS", 0);
        Wrap wrap = code == CODE_CLAMP ? WRAP_CLAMP : WRAP_REPEAT;
        material->wraps[i] = (uint8_t)(code == CODE_MIRROR ? WRAP_MIRROR : wrap);
    }
}

// Returns which set of texture coordinates is mapped.
static uint32_t read_mapping(Gltf *gltf, const cJSON *use, GltfSurface *surface) {
    const cJSON *transform = gltf_extension(gltf, use, "KHR_texture_transform");
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    gltf_numbers(gltf, transform, "offset", 2, offset);
    gltf_numbers(gltf, transform, "scale", 2, scale);
    double angle = gltf_number(gltf, transform, "rotation", 0);
    const double mapping[2][3] = {{cos(angle) * scale[0], sin(angle) * scale[1], offset[0]},
                                  {-sin(angle) * scale[0], cos(angle) * scale[1], offset[1]}};
    memcpy(surface->mapping, mapping, sizeof mapping);
    return gltf_integer(gltf, transform, "texCoord", gltf_integer(gltf, use, "texCoord", 0));
}

static const cJSON *texture_of(Gltf *gltf, const cJSON *use) {
    const cJSON *texture = gltf_json(gltf_item(gltf, use, "index", GLTF_TEXTURES));
    if (use && !texture) {
        gltf_reject(gltf, "`%s` has no `index`", use->string);
    }
    return texture;
}

// Returns its texture, if it has one, and sets which coordinates that takes.
static const cJSON *read_material(Gltf *gltf, const cJSON *json, GltfSurface *surface,
                                  uint32_t *set) {
    const cJSON *glossy = gltf_extension(gltf, json, "KHR_materials_pbrSpecularGlossiness");
    const cJSON *model = glossy ? glossy : gltf_object(gltf, json, "pbrMetallicRoughness");
    const cJSON *use = gltf_object(gltf, model, glossy ? "diffuseTexture" : "baseColorTexture");
    gltf_numbers(gltf, model, glossy ? "diffuseFactor" : "baseColorFactor", 4, surface->factor);
    *set = read_mapping(gltf, use, surface);
    const char *mode = gltf_string(gltf, json, "alphaMode", "OPAQUE");
    if (strcmp(mode, "OPAQUE") != 0) {
        double cutoff = strcmp(mode, "MASK") == 0
                            ? gltf_number(gltf, json, "alphaCutoff", 0.5) / surface->factor[3]
                            : 0.25;
        surface->material.cutoff = (uint8_t)(UINT8_MAX * lesser(greater(cutoff, 0), 1) + 0.5);
    }
    return texture_of(gltf, use);
}

// In version 1 the diffuse value is a color, or the name of a texture.
static const cJSON *read_old_material(Gltf *gltf, const cJSON *json, GltfSurface *surface) {
    const cJSON *common = gltf_extension(gltf, json, "KHR_materials_common");
    const cJSON *values = gltf_object(gltf, common ? common : json, "values");
    const cJSON *diffuse = gltf_member(gltf, values, "diffuse");
    if (cJSON_IsString(diffuse)) {
        return gltf_json(gltf_resolve(gltf, diffuse, GLTF_TEXTURES));
    }
    gltf_numbers(gltf, values, "diffuse", cJSON_GetArraySize(diffuse) == 3 ? 3 : 4,
                 surface->factor);
    return NULL;
}

static Accessor read_attribute(Gltf *gltf, const cJSON *primitive, const char *name, uint32_t set,
                               uint32_t width, uint32_t vertex_count) {
    char key[32];
    snprintf(key, sizeof key, "%s_%u", name, set);
    Accessor accessor = gltf_accessor(gltf, gltf_object(gltf, primitive, "attributes"), key, width);
    if (accessor.count > 0 && accessor.count < vertex_count) {
        gltf_reject(gltf, "`%s` is shorter than `POSITION`", key);
    }
    return accessor;
}

static void demote_error(Gltf *gltf) {
    gltf->failed = gltf->failed && !mesh_builder_demote_error(gltf->builder);
}

GltfSurface gltf_surface(Gltf *gltf, const cJSON *primitive, uint32_t vertex_count) {
    GltfSurface surface = PLAIN;
    if (gltf->failed) {
        return surface;
    }
    const cJSON *json = gltf_json(gltf_item(gltf, primitive, "material", GLTF_MATERIALS));
    uint32_t set = 0;
    const cJSON *texture = gltf->is_version_1 ? read_old_material(gltf, json, &surface)
                                              : read_material(gltf, json, &surface, &set);
    surface.texcoords = read_attribute(gltf, primitive, "TEXCOORD", set, 2, vertex_count);
    surface.colors = read_attribute(gltf, primitive, "COLOR", 0, 3, vertex_count);
    if (texture && surface.texcoords.count > 0) {
        read_texture(gltf, texture, &surface.material);
    } else if (texture && !gltf->failed) {
        mesh_builder_warn(gltf->builder, "has a texture on faces with no texture coordinates");
    }
    if (gltf->failed) {
        demote_error(gltf);
        return PLAIN;
    }
    // A white material whose texture is missing says nothing about the color, so it is dropped.
    bool is_white = surface.factor[0] == 1 && surface.factor[1] == 1 && surface.factor[2] == 1;
    if (json && !(texture && !surface.material.texture && is_white)) {
        material_set_linear(&surface.material, surface.factor);
    } else {
        surface.material = PLAIN.material;
    }
    gltf->builder->has_texcoords |= surface.texcoords.count > 0;
    // These are not drawn, but a file that names them wrongly is worth a warning.
    const char *const others[] = {"normalTexture", "occlusionTexture", "emissiveTexture"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        texture_of(gltf, gltf_object(gltf, json, others[i]));
    }
    demote_error(gltf);
    return surface;
}

void surface_paint(const GltfSurface *surface, uint32_t vertex, FaceCorner *corner) {
    corner->material = surface->material;
    if (surface->colors.count > 0) {
        double lights[3];
        accessor_read(&surface->colors, vertex, 3, lights);
        for (int i = 0; i < 3; i++) {
            lights[i] *= surface->factor[i];
        }
        material_set_linear(&corner->material, lights);
    }
    double place[2] = {0, 0};
    if (surface->texcoords.count > 0) {
        accessor_read(&surface->texcoords, vertex, 2, place);
    }
    for (int i = 0; i < 2; i++) {
        const double *row = surface->mapping[i];
        corner->texcoord[i] = (float)(row[0] * place[0] + row[1] * place[1] + row[2]);
    }
}
