// What the three files that implement checkpoint.h share.
//
// Each part of a checkpoint is listed once, in a function named stream_PART that either writes it
// or reads it, according to the Stream. Such a function changes its part only when reading.
#pragma once

#include "base/hash.h"
#include "base/os/os.h"
#include "io/checkpoint.h"
#include "scene/files/bake.h"

// ---- checkpoint.c ----

typedef struct {
    bool is_reading;
    FILE *file;     // NULL if a writer only measures, or writes to `buffer`
    Location where; // the checkpoint's path
    uint32_t format, model;
    ShoalError *error;

    uint64_t left; // when reading, the bytes that remain before the final hash

    uint64_t size, hash; // of what has been written
    bool is_buffered;
    char *buffer; // for free()
} Stream;

bool stream_bytes(Stream *stream, void *data, uint64_t size);
#define STREAM_FIELD(stream, field) stream_bytes(stream, &(field), sizeof(field))

// Validates what has been read, and rejects the checkpoint with the name of the bad part. A writer
// does not evaluate `condition`.
#define STREAM_CHECK(stream, condition, part)                                                      \
    (!(stream)->is_reading || (condition) || STREAM_REJECT(stream, part))
#define STREAM_REJECT(stream, part)                                                                \
    REJECT((stream)->error, (stream)->where, "the checkpoint is damaged: %s is not valid", part)

// A reader accepts coordinates up to `farthest`, and a mesh that is empty only if `is_empty`.
bool stream_mesh(Stream *stream, TriangleMesh *mesh, bool is_empty, float farthest);
bool vertices_are_within(const TriangleMesh *mesh, float farthest);

// ---- checkpoint_resources.c ----

// The list of the files that the scene was made from. A reader must already have the scene's
// meshes, skins and camera track.
bool stream_resources(Stream *stream, Scene *scene);

// The folder that a checkpoint's files move with. If `path` is a link, it is the target's folder.
void checkpoint_folder(const char *path, char folder[OS_PATH_SIZE]);

// The value of the section's key that names a file of this kind, or NULL.
const char *section_file_name(const Section *section, ResourceKind kind);

// Copies the section's mesh, skin, camera track or points. An obstacle's mesh is still scaled.
bool resource_copy_section(Resource *file, const Section *section, ShoalError *error);

// ---- checkpoint_upgrade.c ----

// Each replaces what an older version of the model stored with what means the same today.
bool upgrade_scene_text(char **text, const char *path, uint32_t model, ShoalError *error);
void upgrade_fish_flags(State *state, uint32_t model);
void upgrade_waiting_fish(const Scene *scene, State *state, uint32_t model);

// Checkpoints before format 3 have no list of files. This adds a resource for each key that has
// none, by comparing the section's data with the file on disk.
bool recover_resources(Scene *scene, const char *checkpoint, ShoalError *error);

// The same for the points of each path, whose files those checkpoints do not name.
bool recover_paths(Scene *scene, ShoalError *error);
