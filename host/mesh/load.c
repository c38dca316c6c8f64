#include "mesh/load.h"

#include "base/output.h"
#include "mesh/read/formats.h"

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
