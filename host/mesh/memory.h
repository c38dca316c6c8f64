// Meshes that a program hands over, which a scene names as if they were files.
#ifndef SHOAL_MESH_MEMORY_H
#define SHOAL_MESH_MEMORY_H

#include "mesh/mesh.h"

#include <string.h>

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

#endif
