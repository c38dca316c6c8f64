#include "scene/held_file.h"

#include "base/output.h"
#include "base/path.h"
#include "mesh/heightmap.h"
#include "mesh/image.h"
#include "mesh/load.h"
#include "scene/path.h"

#include <stdlib.h>

HeldFile *held_file_create(HeldKind kind, ShoalError *error) {
    HeldFile *file = allocate(1, sizeof *file, error);
    if (file) {
        file->references = 1;
        file->kind = kind;
    }
    return file;
}

void held_file_release(HeldFile *file) {
    if (!file || --file->references > 0) {
        return;
    }
    for (size_t i = 0; i < file->source_count; i++) {
        source_file_free(&file->sources[i]);
    }
    free(file->sources);
    mesh_free(&file->mesh);
    free(file->picture.bytes);
    camera_track_free(&file->camera);
    free(file);
}

SourceFile *held_file_add_source(HeldFile *file, const char *path, const char *moved,
                                 ShoalError *error) {
    SourceFile *sources = grow_array(file->sources, file->source_count, sizeof *sources, error);
    if (!sources) {
        return NULL;
    }
    file->sources = sources;
    SourceFile *source = &sources[file->source_count++];
    return source_file_create(source, path, moved, error) ? source : NULL;
}

// What a link leads to is listed too, since the link may later lead elsewhere.
static bool add_named(HeldFile *file, const char *path, bool is_read, ShoalError *error) {
    SourceFile *source = held_file_add_source(file, path, "", error);
    if (source && is_read) {
        source_file_measure(source);
    }
    char target[OS_PATH_SIZE];
    return source && (!os_full_path(path, target) || strcmp(target, path) == 0 ||
                      held_file_add_source(file, target, "", error));
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// Many materials may name one texture.
static bool add_list(HeldFile *file, PathList *list, bool is_read, ShoalError *error) {
    if (list->count > 0) {
        qsort(list->paths, list->count, sizeof *list->paths, compare_paths);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < list->count; i++) {
        const char *path = list->paths[i];
        bool is_new = i == 0 || strcmp(list->paths[i - 1], path) != 0;
        ok = !is_new || os_file_info(path).kind != FILE_REGULAR ||
             add_named(file, path, is_read, error);
    }
    return ok;
}

static bool read_mesh(HeldFile *file, HeldRequest request, NamedFiles *named, ShoalError *error) {
    MeshSource source = {.path = request.name,
                         .where = request.where,
                         .skips_textures = request.may_be_partial,
                         .warner = request.warner,
                         .named = named,
                         .in_memory = request.in_memory};
    bool ok = mesh_load(&file->mesh, &source, &file->is_animated, error);
    file->is_partial =
        source.skips_textures && file->mesh.skin_places && !is_in_memory(request.name);
    return ok;
}

static bool read_heightmap(HeldFile *file, HeldRequest request, ShoalError *error) {
    Heightmap map;
    bool ok = heightmap_load(&map, request.name, request.where, error) &&
              heightmap_mesh(&file->mesh, &map, (const double[]){1, 1, 1}, error);
    heightmap_free(&map);
    return ok;
}

static bool read_skin(HeldFile *file, HeldRequest request, ShoalError *error) {
    Asset skin = {.kind = "skin", .path = request.name, .where = request.where};
    bool ok = asset_read(&skin, error) && image_measure(&(Image){0}, &skin, error);
    file->picture = (Asset){.bytes = skin.bytes, .size = skin.size};
    return ok;
}

static bool read_contents(HeldFile *file, HeldRequest request, NamedFiles *named,
                          ShoalError *error) {
    switch (file->kind) {
    case HELD_MESH:
        return read_mesh(file, request, named, error);
    case HELD_HEIGHTMAP:
        return read_heightmap(file, request, error);
    case HELD_SKIN:
        return read_skin(file, request, error);
    case HELD_CAMERA:
        return camera_track_load(&file->camera, request.name, request.where, named, error);
    default:
        return path_read_file(&file->points, request.name, request.where, error);
    }
}

bool held_file_read(HeldFile *file, HeldRequest request, ShoalError *error) {
    char path[OS_PATH_SIZE];
    path_absolute(request.name, path);
    bool ok = is_in_memory(request.name)
                  ? held_file_add_source(file, request.name, "", error) != NULL
                  : add_named(file, path, false, error);
    NamedFiles named = {0};
    ok = ok && read_contents(file, request, &named, error);
    if (ok && !is_in_memory(request.name)) {
        source_file_measure(file->sources);
    }
    ok = add_list(file, &named.read, true, error) && add_list(file, &named.unread, false, error) &&
         ok;
    path_list_free(&named.read);
    path_list_free(&named.unread);
    return ok;
}

static bool has_read(const HeldFile *file, const char *path) {
    for (size_t i = 0; i < file->source_count; i++) {
        if (file->sources[i].size > 0 &&
            path_is_same_file(source_file_location(&file->sources[i]), path)) {
            return true;
        }
    }
    return false;
}

bool held_file_complete(HeldFile *file, HeldRequest request, ShoalError *error) {
    request.name = source_file_location(file->sources);
    bool is_intact = os_file_info(request.name).kind == FILE_REGULAR;
    for (size_t i = 0; is_intact && i < file->source_count; i++) {
        is_intact = !source_file_has_changed(&file->sources[i]);
    }
    if (!is_intact && file->kind == HELD_MESH) {
        warn_at(request.warner, request.where,
                "the mesh %s is gone or has changed, and is held without any textures that its "
                "skin replaced",
                request.name);
        file->is_partial = false;
        return true;
    }
    HeldFile *whole = held_file_create(file->kind, error);
    bool ok = whole && held_file_read(whole, request, error);
    for (size_t i = 1; ok && i < whole->source_count; i++) {
        const SourceFile *source = &whole->sources[i];
        ok = source->size == 0 || has_read(file, source->path) ||
             add_named(file, source->path, true, error);
    }
    if (ok) {
        mesh_free(&file->mesh);
        file->mesh = whole->mesh;
        whole->mesh = (TriangleMesh){0};
        file->is_partial = false;
        source_file_measure(file->sources);
    }
    held_file_release(whole);
    return ok;
}

bool held_file_is_at(const HeldFile *file, const char *name) {
    const SourceFile *source = file->sources;
    if (is_in_memory(name) || is_in_memory(source->path)) {
        return strcmp(name, source->path) == 0;
    }
    return (*source->path && path_is_same_place(name, source->path)) ||
           (*source->moved && path_is_same_place(name, source->moved));
}

bool held_file_has_points(const HeldFile *file, const Polyline *points) {
    return file->kind == HELD_PATH && file->points.count == points->count &&
           memcmp((const void *)file->points.points, points->points,
                  points->count * sizeof(Point)) == 0;
}
