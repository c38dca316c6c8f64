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

static FormatReader *reader_for(const char *path) {
    static const struct {
        const char *extension;
        FormatReader *read;
    } formats[] = {{".obj", obj_read}, {".gltf", gltf_read}, {".glb", gltf_read},
                   {".stl", stl_read}, {".ply", ply_read},   {".fbx", refuse_fbx}};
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
