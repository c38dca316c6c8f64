#include "mesh/load.h"

#include "mesh/read/builder.h"

#include <math.h>
#include <stdlib.h>

// ---- Meshes in memory ----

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

// ---- Loading ----

typedef bool FormatReader(MeshBuilder *builder);

static bool refuse_fbx(MeshBuilder *builder) {
    return REJECT_MESH(builder, "is FBX, which Shoal does not read; convert it to .glb, in Blender "
                                "with File > Import > FBX and then File > Export > glTF 2.0");
}

static bool refuse_unknown(MeshBuilder *builder) {
    return REJECT_MESH(builder,
                       "has an unknown extension; export it as .obj, .gltf, .glb, .stl or .ply");
}

static bool read_memory(MeshBuilder *builder) {
    const MeshSource *source = builder->source;
    const TriangleMesh *mesh =
        memory_meshes_find(source->in_memory, source->path + strlen(MEMORY_PREFIX));
    if (!mesh) {
        return REJECT_MESH(builder, "has not been added; call shoal_add_mesh first");
    }
    builder->has_texcoords = mesh->texcoords != NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < 3 * (size_t)mesh->triangle_count; i++) {
        uint32_t vertex = mesh->triangles[i / 3][i % 3];
        FaceCorner corner = {0};
        for (int axis = 0; axis < 3; axis++) {
            corner.position.at[axis] = (double)mesh->vertices[vertex][axis];
        }
        if (mesh->texcoords) {
            memcpy(corner.texcoord, mesh->texcoords[vertex], sizeof corner.texcoord);
        }
        ok = mesh_builder_add_corner(builder, &corner) &&
             (i % 3 < 2 || mesh_builder_end_face(builder));
    }
    return ok;
}

static FormatReader *reader_for(const char *path) {
    static const struct {
        const char *extension;
        FormatReader *read;
    } formats[] = {{".obj", obj_read}, {".gltf", gltf_read}, {".glb", gltf_read},
                   {".stl", stl_read}, {".ply", ply_read},   {".fbx", refuse_fbx}};
    if (is_in_memory(path)) {
        return read_memory;
    }
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (path_has_extension(path, formats[i].extension)) {
            return formats[i].read;
        }
    }
    return refuse_unknown;
}

bool mesh_load(TriangleMesh *mesh, const MeshSource *source, bool *animated, ShoalError *error) {
    *mesh = (TriangleMesh){0};
    *animated = false;
    MeshBuilder *builder = mesh_builder_create(source, error);
    if (!builder) {
        return false;
    }
    bool ok = reader_for(source->path)(builder) && mesh_builder_finish(builder, mesh);
    *animated = ok && builder->is_animated;
    mesh_builder_destroy(builder);
    return ok;
}
