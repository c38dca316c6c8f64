#include "mesh/read/material.h"

#include "mesh/image.h"

#include <stdlib.h>
#include <string.h>

enum { WORK_PER_FILE = 1 << 14, PIXELS_PER_WORK = 8 };

void material_set_srgb(Material *material, const double levels[3]) {
    for (int i = 0; i < 3; i++) {
        material->color[i] = (uint8_t)(255 * lesser(greater(levels[i], 0), 1) + 0.5);
    }
    material->is_set = true;
}

void material_set_linear(Material *material, const double lights[3]) {
    double levels[3];
    for (int i = 0; i < 3; i++) {
        levels[i] =
            lights[i] > 0.0031308 ? 1.055 * pow(lights[i], 1 / 2.4) - 0.055 : 12.92 * lights[i];
    }
    material_set_srgb(material, levels);
}

static uint8_t find_twin(const TriangleMesh *mesh, const Asset *picture) {
    for (uint32_t i = 0; i < mesh->texture_count; i++) {
        if (mesh->textures[i].size == picture->size &&
            memcmp(mesh->textures[i].bytes, picture->bytes, picture->size) == 0) {
            return (uint8_t)(i + 1);
        }
    }
    return 0;
}

// It is decoded once here, so that a bad one is found while a warning can still be given.
static bool keep(MeshBuilder *builder, const Asset *picture) {
    TriangleMesh *mesh = &builder->mesh;
    if (mesh->texture_count == MESH_MAX_TEXTURES) {
        return REJECT_MESH(builder, "has over %d textures, and the rest are left out",
                           MESH_MAX_TEXTURES);
    }
    if (!mesh->textures) {
        mesh->textures = allocate(MESH_MAX_TEXTURES, sizeof *mesh->textures, builder->error);
    }
    Image image;
    if (!mesh->textures || !image_measure(&image, picture, builder->error) ||
        !mesh_builder_spend(builder, (uint64_t)image.width * image.height / PIXELS_PER_WORK) ||
        !image_decode(&image, picture, IMAGE_RGBA8, builder->error)) {
        return false;
    }
    free(image.pixels);
    mesh->textures[mesh->texture_count++] = (Asset){.bytes = picture->bytes, .size = picture->size};
    return true;
}

bool texture_add(MeshBuilder *builder, Asset *picture, uint8_t *texture) {
    *texture = find_twin(&builder->mesh, picture);
    bool ok = mesh_builder_spend(builder, picture->size / 16);
    if (ok && !*texture && keep(builder, picture)) {
        *texture = (uint8_t)builder->mesh.texture_count;
    } else {
        free(picture->bytes);
    }
    picture->bytes = NULL;
    return ok && (*texture || mesh_builder_forgive(builder));
}

bool texture_add_file(MeshBuilder *builder, const char *path, uint8_t *texture) {
    *texture = 0;
    if (builder->source->skips_textures) {
        return mesh_builder_note(builder, path);
    }
    Asset picture = {.kind = "texture", .path = path, .where = builder->source->where};
    return mesh_builder_spend(builder, WORK_PER_FILE) &&
           (mesh_builder_read(builder, &picture) ? texture_add(builder, &picture, texture)
                                                 : mesh_builder_forgive(builder));
}
