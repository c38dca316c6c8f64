// A held file's contents are stored with a section that uses it. This part adds what is missing
// there: an obstacle's vertices before they were scaled, and where the files were.
#include "io/checkpoint_files.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "io/checkpoint_stream.h"
#include "scene/files/bake.h"

enum { MAX_RESOURCES = 2 * MAX_SPECIES + MAX_OBSTACLES + MAX_PATHS + 1 };

// What a held file stores of its mesh, where its section's will not do.
typedef enum { STORES_NOTHING, STORES_VERTICES, STORES_MESH } MeshStorage;

typedef struct {
    uint32_t user;    // the number of a section
    uint32_t storage; // a MeshStorage
    uint32_t is_partial;
    uint32_t source_count;
} ResourceHeader;

void checkpoint_folder(const char *path, char folder[OS_PATH_SIZE]) {
    char target[OS_PATH_SIZE];
    path_folder(os_full_path(path, target) ? target : path, folder);
}

const char *section_file_name(const Section *section, ResourceKind kind) {
    const SceneSpecies *species = (const SceneSpecies *)section;
    const SceneObstacle *obstacle = (const SceneObstacle *)section;
    const char *name = "";
    if (section->kind == SECTION_SPECIES && (kind == RESOURCE_MESH || kind == RESOURCE_SKIN)) {
        name = kind == RESOURCE_MESH ? species->mesh : species->skin;
    } else if (section->kind == SECTION_OBSTACLE && obstacle->baked_sdf &&
               kind == obstacle_resource_kind(obstacle)) {
        name = obstacle->file;
    } else if (section->kind == SECTION_CAMERA && kind == RESOURCE_CAMERA) {
        name = ((const SceneCamera *)section)->file;
    }
    return *name ? name : NULL;
}

static const TriangleMesh *mesh_of(const Section *section) {
    return section->kind == SECTION_SPECIES ? &((const SceneSpecies *)section)->assets->mesh
                                            : &((const SceneObstacle *)section)->baked_sdf->mesh;
}

bool resource_copy_section(Resource *file, const Section *section, ShoalError *error) {
    if (file->kind == RESOURCE_CAMERA) {
        return camera_track_copy(&file->camera, &((const SceneCamera *)section)->track, error);
    }
    if (file->kind == RESOURCE_PATH) {
        file->points = ((const ScenePath *)section)->points;
        return true;
    }
    const SceneSpecies *species =
        section->kind == SECTION_SPECIES ? (const SceneSpecies *)section : NULL;
    bool has_picture =
        species && has_own_skin(species) && (file->kind == RESOURCE_SKIN || !*species->skin);
    return (!has_picture || asset_fill(&file->picture, species->assets->skin.bytes,
                                       species->assets->skin.size, error)) &&
           (file->kind == RESOURCE_SKIN || mesh_copy(&file->mesh, mesh_of(section), error));
}

// ---- Writing ----

static bool uses(const Scene *scene, const Section *section, const Resource *file) {
    if (section->kind == SECTION_PATH) {
        return resource_has_points(file, &((const ScenePath *)section)->points);
    }
    const char *name = section_file_name(section, file->kind);
    return name && scene_find_resource(scene, file->kind, name) == file;
}

// The number of the first section that uses a file which is in use.
static uint32_t find_user(const Scene *scene, const Resource *file) {
    uint32_t index = 0;
    while (!uses(scene, scene_section((Scene *)scene, index), file)) {
        index++;
    }
    return index;
}

static MeshStorage storage_for(const Resource *file, const Section *user) {
    if (file->kind != RESOURCE_MESH && file->kind != RESOURCE_HEIGHTMAP) {
        return STORES_NOTHING;
    }
    const TriangleMesh *own = &file->mesh;
    const TriangleMesh *used = mesh_of(user);
    bool is_alike =
        own->vertex_count == used->vertex_count && own->triangle_count == used->triangle_count &&
        own->texture_count == used->texture_count &&
        memcmp(own->triangles, used->triangles, own->triangle_count * sizeof *own->triangles) == 0;
    if (!is_alike) {
        return STORES_MESH;
    }
    return user->kind == SECTION_OBSTACLE ? STORES_VERTICES : STORES_NOTHING;
}

static void put_text(Writer *writer, const char *text) {
    put_count(writer, strlen(text));
    put(writer, text, strlen(text));
}

static void put_path(Writer *writer, const char *path, const char *folder) {
    char relative[OS_PATH_SIZE] = "";
    if (os_is_absolute(path)) {
        path_relative(folder, path, relative);
    }
    put_text(writer, path);
    put_text(writer, relative);
}

static void put_held_file(Writer *writer, const Scene *scene, const Resource *file,
                          const char *folder) {
    uint32_t user = find_user(scene, file);
    ResourceHeader head = {user, storage_for(file, scene_section((Scene *)scene, user)),
                           file->is_partial, (uint32_t)file->source_count};
    put_count(writer, file->kind);
    put_count(writer, head.user);
    put_count(writer, head.storage);
    put_count(writer, head.is_partial);
    put_count(writer, head.source_count);
    for (size_t i = 0; i < file->source_count; i++) {
        const SourceFile *source = &file->sources[i];
        put_path(writer, source_file_location(source), folder);
        put(writer, &source->size, sizeof source->size);
        put(writer, &source->hash, sizeof source->hash);
    }
    if (head.storage == STORES_MESH) {
        put_mesh(writer, &file->mesh);
    } else if (head.storage == STORES_VERTICES) {
        put(writer, file->mesh.vertices, file->mesh.vertex_count * sizeof *file->mesh.vertices);
    }
}

void put_resources(Writer *writer, const Scene *scene, const char *path) {
    char folder[OS_PATH_SIZE];
    checkpoint_folder(path, folder);
    for (size_t i = 0; i < scene->resource_count; i++) {
        if (scene_uses_entry(scene, i)) {
            put_held_file(writer, scene, scene->resources[i].file, folder);
        }
    }
    put_count(writer, UINT32_MAX);
    for (size_t i = 0; i < scene->inputs.count; i++) {
        if (os_file_info(scene->inputs.paths[i]).kind == FILE_REGULAR) {
            put_path(writer, scene->inputs.paths[i], folder);
        }
    }
    put_path(writer, "", folder);
}

// ---- Reading ----

static bool take_text(Reader *reader, char text[OS_PATH_SIZE]) {
    uint32_t length = 0;
    bool ok = take(reader, &length, sizeof length) &&
              (length < OS_PATH_SIZE || reject_part(reader, "a path in it")) &&
              take(reader, text, length);
    text[ok ? length : 0] = '\0';
    return ok;
}

// `moved` is where the file is if it has moved with the checkpoint, or empty if that is `path`.
static bool take_path(Reader *reader, char path[OS_PATH_SIZE], char moved[OS_PATH_SIZE]) {
    if (!take_text(reader, path) || !take_text(reader, moved)) {
        return false;
    }
    if (*moved) {
        char joined[OS_PATH_SIZE];
        checkpoint_folder(reader->where.file, joined);
        text_append(joined, sizeof joined, "%s", moved);
        path_absolute(joined, moved);
    }
    if (*moved && path_is_same_place(path, moved)) {
        *moved = '\0';
    }
    return true;
}

// The first is known by the key's value, which is another path if it is from another system.
static bool take_source(Reader *reader, Resource *file, const char *name) {
    char path[OS_PATH_SIZE];
    char moved[OS_PATH_SIZE];
    if (!take_path(reader, path, moved)) {
        return false;
    }
    if (name && file->source_count == 0 && strcmp(name, path) != 0) {
        path_absolute(name, path);
    }
    SourceFile *source = resource_add_source(file, path, moved, reader->error);
    return source && take(reader, &source->size, sizeof source->size) &&
           take(reader, &source->hash, sizeof source->hash);
}

static bool take_unscaled(Reader *reader, TriangleMesh *mesh, uint32_t storage) {
    const float farthest = 2 * (float)MESH_FARTHEST_UNSCALED;
    if (storage == STORES_NOTHING) {
        return true;
    }
    if (storage > STORES_MESH || mesh->triangle_count == 0) {
        return reject_part(reader, "its list of files");
    }
    if (storage == STORES_MESH) {
        mesh_free(mesh);
        return take_mesh(reader, mesh, true, farthest);
    }
    return take(reader, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices) &&
           (all_within((const float *)mesh->vertices, 3 * (size_t)mesh->vertex_count, farthest) ||
            reject_part(reader, "a mesh"));
}

static bool take_held_file(Reader *reader, Scene *scene, uint32_t kind) {
    ResourceHeader head;
    if (!take(reader, &head, sizeof head)) {
        return false;
    }
    const Section *section = kind < RESOURCE_KINDS ? scene_section(scene, head.user) : NULL;
    const char *name = section ? section_file_name(section, kind) : NULL;
    bool is_path = section && section->kind == SECTION_PATH && kind == RESOURCE_PATH;
    if (!(name || is_path) || head.source_count == 0 ||
        (name && scene_find_resource(scene, kind, name)) ||
        scene->resource_count >= MAX_RESOURCES) {
        return reject_part(reader, "its list of files");
    }
    Resource *file = resource_create(kind, reader->error);
    bool ok = file && resource_copy_section(file, section, reader->error);
    for (uint32_t i = 0; ok && i < head.source_count; i++) {
        ok = take_source(reader, file, name);
    }
    ok = ok && take_unscaled(reader, &file->mesh, head.storage) &&
         scene_add_resource(scene, file, name, reader->error);
    if (ok) {
        file->is_partial = head.is_partial && kind <= RESOURCE_HEIGHTMAP;
    }
    if (ok && is_path && !*file->sources->path) {
        memcpy(file->section, section->name, sizeof file->section);
    }
    resource_release(file);
    return ok;
}

static bool take_list(Reader *reader, Scene *scene) {
    uint32_t kind = 0;
    bool ok = true;
    while (ok && (ok = take(reader, &kind, sizeof kind)) && kind != UINT32_MAX) {
        ok = take_held_file(reader, scene, kind);
    }
    char path[OS_PATH_SIZE];
    char moved[OS_PATH_SIZE];
    while (ok && (ok = take_path(reader, path, moved)) && *path) {
        ok = path_list_add(&scene->inputs, path, reader->error) &&
             (!*moved || path_list_add(&scene->inputs, moved, reader->error));
    }
    return ok;
}

// Whether the file would be taken to have moved onto another, which has the better claim.
static bool has_moved_onto(const Resource *file, const Resource *other) {
    const SourceFile *own = file->sources;
    const SourceFile *rival = other->sources;
    if (file == other || file->kind != other->kind || !*own->moved ||
        strcmp(os_file_name(own->moved), os_file_name(rival->path)) != 0) {
        return false;
    }
    const char *location = source_file_location(rival);
    return strcmp(own->moved, location) == 0 &&
           (location == rival->path || strlen(rival->path) <= strlen(own->path));
}

// Files of one name in different folders must stay apart, wherever the checkpoint has gone.
static void keep_apart(Scene *scene) {
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        for (size_t i = 0; i < scene->resource_count * scene->resource_count; i++) {
            Resource *file = scene->resources[i / scene->resource_count].file;
            if (has_moved_onto(file, scene->resources[i % scene->resource_count].file)) {
                *file->sources->moved = '\0';
                goes_on = true;
            }
        }
    }
}

bool take_resources(Reader *reader, Scene *scene) {
    bool ok =
        (reader->format < 3 ? recover_paths(scene, reader->error) : take_list(reader, scene)) &&
        recover_resources(scene, reader->where.file, reader->error);
    keep_apart(scene);
    for (size_t i = 0; i < scene->resource_count; i++) {
        scene->resources[i].file->is_stored = true;
    }
    for (uint32_t i = 0; ok && i < scene->obstacle_count; i++) {
        SceneObstacle *obstacle = &scene->obstacles[i];
        obstacle->resource =
            scene_find_resource(scene, obstacle_resource_kind(obstacle), obstacle->file);
    }
    return ok;
}
