#include "mesh/memory.h"

#include <math.h>
#include <stdlib.h>

static bool check_mesh(const ShoalMesh *mesh, Location where, ShoalError *error) {
    if (mesh->triangle_count == 0 || mesh->triangle_count > MESH_MAX_TRIANGLES ||
        mesh->vertex_count > 3 * MESH_MAX_TRIANGLES) {
        return REJECT(error, where,
                      "the mesh has %u triangles and %u vertices; it takes 1 to %d triangles, and "
                      "up to three times as many vertices",
                      mesh->triangle_count, mesh->vertex_count, MESH_MAX_TRIANGLES);
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++) {
        if (!isfinite(mesh->positions[i])) {
            return REJECT(error, where, "`positions` has %g, at vertex %zu",
                          (double)mesh->positions[i], i / 3);
        }
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        if (mesh->indices[i] >= mesh->vertex_count) {
            return REJECT(error, where,
                          "`indices` has %u, at triangle %zu, and there are %u vertices",
                          mesh->indices[i], i / 3, mesh->vertex_count);
        }
    }
    return true;
}

bool memory_meshes_add(MemoryMesh **list, const char *name, const ShoalMesh *mesh, Location where,
                       ShoalError *error) {
    const TriangleMesh borrowed = {.vertex_count = mesh->vertex_count,
                                   .triangle_count = mesh->triangle_count,
                                   .vertices = (float(*)[3])mesh->positions,
                                   .triangles = (uint32_t(*)[3])mesh->indices,
                                   .texcoords = (float(*)[2])mesh->uvs};
    size_t size = strlen(name) + 1;
    MemoryMesh *added =
        check_mesh(mesh, where, error) ? allocate(1, sizeof *added + size, error) : NULL;
    if (!added || !mesh_copy(&added->mesh, &borrowed, error)) {
        free(added);
        return false;
    }
    memcpy(added->name, name, size);
    added->next = *list;
    *list = added;
    return true;
}

const TriangleMesh *memory_meshes_find(const MemoryMesh *list, const char *name) {
    while (list && strcmp(list->name, name) != 0) {
        list = list->next;
    }
    return list ? &list->mesh : NULL;
}

void memory_meshes_remove(MemoryMesh **list, const char *name) {
    while (*list) {
        MemoryMesh *first = *list;
        if (name && strcmp(first->name, name) != 0) {
            list = &first->next;
        } else {
            *list = first->next;
            mesh_free(&first->mesh);
            free(first);
        }
    }
}
