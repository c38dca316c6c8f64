// Triangle meshes from the user's files, or from a program's memory.
#pragma once

#include "base/path.h"
#include "mesh/mesh.h"

#include <string.h>

// ---- Meshes in memory ----

#define MEMORY_PREFIX "memory:"

static inline bool is_in_memory(const char *path) {
    return strncmp(path, MEMORY_PREFIX, strlen(MEMORY_PREFIX)) == 0;
}

// A list; NULL is an empty one.
typedef struct MemoryMesh {
    struct MemoryMesh *next;
    TriangleMesh mesh;
    char name[];
} MemoryMesh;

// Checks and copies `mesh`. No other may have the name.
bool memory_meshes_add(MemoryMesh **list, const char *name, const ShoalMesh *mesh, Location where,
                       ShoalError *error);

// NULL if none has the name.
const TriangleMesh *memory_meshes_find(const MemoryMesh *list, const char *name);

// With NULL for a name, removes all.
void memory_meshes_remove(MemoryMesh **list, const char *name);

// ---- Loading ----

typedef struct {
    const char *path;
    Location where; // of the line that named it
    bool skips_textures;
    bool is_camera; // only its camera is wanted
    WarningHandler on_warning;
    NamedFiles *named; // gets the files that the mesh names; may be NULL
    const MemoryMesh *in_memory;
} MeshSource;

// Reads OBJ, glTF, GLB, STL or PLY, or a mesh in memory. Node transforms and instances are applied,
// the file's origin stays the origin, and mirrored parts keep their front faces. Points and lines
// are dropped. Animation is ignored, and `*animated` says whether there was any. A fault that
// affects only the look, such as a missing texture, is a warning. After a failure the mesh is
// empty. Its vertices may lie beyond MESH_FARTHEST until mesh_scale has checked them.
bool mesh_load(TriangleMesh *mesh, const MeshSource *source, bool *animated, ShoalError *error);
