// A file on disk that a scene's data came from: where it is, and whether it has changed since.
#ifndef SHOAL_SCENE_FILES_RESOURCE_H
#define SHOAL_SCENE_FILES_RESOURCE_H

#include "base/error.h"
#include "mesh/load.h"
#include "scene/scene.h"

#include <stdint.h>

typedef struct {
    char *path;  // absolute; empty if only its contents are known
    char *moved; // where it is if it has moved with its checkpoint; empty if that has not moved
    uint64_t size, hash; // of its contents when it was read; the size is 0 if it was not read
    int64_t modified;    // its time stamp when it last had those contents
    bool is_reported;    // whether the user has been told that it changed
} SourceFile;

// The more likely of its two paths.
const char *source_file_location(const SourceFile *source);

// False for one that is gone or was not read.
bool source_file_has_changed(SourceFile *source);

// Rejects an output that would replace it at either path, or replace its contents if those alone
// are known.
bool source_file_check_output(const SourceFile *source, const char *path, Location where,
                              ShoalError *error);

// The contents of a file that a key names, as they were read. A scene and the scenes that are made
// from it by edits or through checkpoints share them, so the file is read only once.

// These numbers are stored in checkpoints.
typedef enum {
    RESOURCE_MESH,
    RESOURCE_HEIGHTMAP,
    RESOURCE_SKIN,
    RESOURCE_CAMERA,
    RESOURCE_PATH,
    RESOURCE_KINDS
} ResourceKind;

struct Resource {
    uint32_t references;
    ResourceKind kind;
    SourceFile *sources; // the file itself, and then the files that it names
    size_t source_count;
    bool is_partial; // a mesh without its textures, or a heightmap without its heights
    bool is_animated;
    bool is_stored; // whether it came from a checkpoint

    TriangleMesh mesh; // before `scale`; a heightmap's fills a box of 1 m
    Asset picture;     // a skin, or in a checkpoint of format 1 the picture within a mesh
    CameraTrack camera;
    Polyline points;
    char section[NAME_SIZE]; // of a path whose checkpoint does not say which file it came from
};

typedef struct {
    ResourceKind kind;
    const char *name; // the key's value
    Location where;
    bool may_be_partial;
    WarningHandler on_warning;
    const MemoryMesh *in_memory;
} ResourceRequest;

// An empty one, with one reference.
Resource *resource_create(ResourceKind kind, ShoalError *error);
void resource_release(Resource *file);

// NULL after a failure.
SourceFile *resource_add_source(Resource *file, const char *path, const char *moved,
                                ShoalError *error);

// Fills an empty one. After a failure it has the sources that were found up to there.
bool resource_read(Resource *file, ResourceRequest request, ShoalError *error);

// Reads what a partial one lacks. If a mesh's file is gone or has changed, it stays as it is.
bool resource_complete(Resource *file, ResourceRequest request, ShoalError *error);

// Whether a key with this value names it.
bool resource_is_at(const Resource *file, const char *name);

bool resource_has_points(const Resource *file, const Polyline *points);

// The files that a scene holds, and which of them each key names.

struct ResourceEntry {
    Resource *file;
    char *name; // the value of a key that names it, or NULL if it was only inherited
};

// Adds a reference to the file. `name` may be NULL.
bool scene_add_resource(Scene *scene, Resource *file, const char *name, ShoalError *error);
void scene_release_resources(Scene *scene);

// For a scene that is not yet finalized: takes the files that `earlier` uses.
bool scene_inherit_resources(Scene *scene, const Scene *earlier, ShoalError *error);

// The file that a key names. It is read only if the scene does not hold it yet.
const Resource *scene_open_resource(Scene *scene, ResourceRequest request, ShoalError *error);

// The same for a path's `file`, whose points it fills in.
bool scene_open_path(Scene *scene, ScenePath *path, ShoalError *error);

// What was opened under this name, or NULL. HELD_KINDS stands for any kind.
Resource *scene_find_resource(const Scene *scene, ResourceKind kind, const char *name);

// Whether the scene uses an entry's file, and this is the first entry that says so.
bool scene_uses_entry(const Scene *scene, size_t index);

// For a scene that is not yet finalized: lets go of a file that has changed, so that it is read
// again.
void scene_forget_if_changed(Scene *scene, const char *name);

// Keeps outputs from replacing a file that the scene does not hold, or any that it names.
bool scene_protect_file(Scene *scene, ResourceKind kind, const char *name, ShoalError *error);

// Warns once of each file in use that is no longer as it was read.
bool scene_report_changes(Scene *scene, WarningHandler on_warning, ShoalError *error);

// Rejects an output that would overwrite a file that the scene names, keeps or has read.
bool scene_check_output(const Scene *scene, const char *path, Location where, ShoalError *error);

#endif
