// The contents of a file that a key names, as they were read. A scene and the scenes that are made
// from it by edits or through checkpoints share them, so the file is read only once.
#ifndef SHOAL_SCENE_HELD_FILE_H
#define SHOAL_SCENE_HELD_FILE_H

#include "mesh/memory.h"
#include "scene/scene.h"
#include "scene/source_file.h"

// These numbers are stored in checkpoints.
typedef enum { HELD_MESH, HELD_HEIGHTMAP, HELD_SKIN, HELD_CAMERA, HELD_PATH, HELD_KINDS } HeldKind;

struct HeldFile {
    uint32_t references;
    HeldKind kind;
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
    HeldKind kind;
    const char *name; // the key's value
    Location where;
    bool may_be_partial;
    Warner warner;
    const MemoryMesh *in_memory;
} HeldRequest;

// An empty one, with one reference.
HeldFile *held_file_create(HeldKind kind, ShoalError *error);
void held_file_release(HeldFile *file);

// NULL after a failure.
SourceFile *held_file_add_source(HeldFile *file, const char *path, const char *moved,
                                 ShoalError *error);

// Fills an empty one. After a failure it has the sources that were found up to there.
bool held_file_read(HeldFile *file, HeldRequest request, ShoalError *error);

// Reads what a partial one lacks. If a mesh's file is gone or has changed, it stays as it is.
bool held_file_complete(HeldFile *file, HeldRequest request, ShoalError *error);

// Whether a key with this value names it.
bool held_file_is_at(const HeldFile *file, const char *name);

bool held_file_has_points(const HeldFile *file, const Polyline *points);

#endif
