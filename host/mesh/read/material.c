// A mesh's colors and textures, and the search for the sidecar files that hold them.
#include "mesh/read/builder.h"

#include "base/text.h"
#include "mesh/image.h"

#include <stdlib.h>
#include <string.h>

// ---- Sidecar files ----

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

static size_t folder_length(Word path) {
    while (path.length > 0 && !is_separator(path.start[path.length - 1])) {
        path.length--;
    }
    return path.length;
}

static void join(Word folder, const char *within, Word name, char path[OS_PATH_SIZE]) {
    snprintf(path, OS_PATH_SIZE, "%.*s%s", (int)folder.length, folder.start, within);
    char typed[OS_PATH_SIZE];
    size_t length = name.length < OS_PATH_SIZE ? name.length : OS_PATH_SIZE - 1;
    for (size_t i = 0; i < length; i++) {
        typed[i] = (char)(is_separator(name.start[i]) ? '/' : name.start[i]);
        typed[i] = (char)((unsigned char)typed[i] < ' ' ? '?' : typed[i]);
    }
    typed[length] = '\0';
    size_t used = strlen(path);
    text_to_utf8(typed, path + used, OS_PATH_SIZE - used);
}

static bool exists(const char *path) {
    return os_file_info(path).kind != FILE_ABSENT;
}

bool find_sidecar(const char *owner, Word name, char path[OS_PATH_SIZE]) {
    if (name.length >= 2 && name.start[0] == '"' && name.start[name.length - 1] == '"') {
        name = (Word){name.start + 1, name.length - 2};
    }
    Word folder = {owner, folder_length(word_of(owner))};
    Word last = {name.start + folder_length(name), name.length - folder_length(name)};
    bool is_full = name.length >= 2 && (is_separator(name.start[0]) || name.start[1] == ':');
    // A UNC path would make this machine contact another, which a downloaded file must not cause.
    bool is_remote = is_full && is_separator(name.start[1]);
    join(is_full && !is_remote ? word_of("") : folder, "", is_remote ? last : name, path);
    if (exists(path)) {
        return true;
    }
    const char *const places[] = {"", "textures/"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char other[OS_PATH_SIZE];
        join(folder, places[i], last, other);
        if (exists(other)) {
            memcpy(path, other, OS_PATH_SIZE);
            return true;
        }
    }
    return false;
}

// ---- Colors and textures ----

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

// The picture is decoded once here, so that a bad one is found while a warning can still be given.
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
    return ok && (*texture || mesh_builder_demote_error(builder));
}

bool texture_add_file(MeshBuilder *builder, const char *path, uint8_t *texture) {
    *texture = 0;
    if (builder->source->skips_textures) {
        return mesh_builder_note(builder, path);
    }
    Asset picture = {.kind = "texture", .path = path, .where = builder->source->where};
    return mesh_builder_spend(builder, WORK_PER_FILE) &&
           (mesh_builder_read(builder, &picture) ? texture_add(builder, &picture, texture)
                                                 : mesh_builder_demote_error(builder));
}
