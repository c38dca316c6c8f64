// libFuzzer targets for the readers of meshes; READER picks one. scripts/fuzz builds and runs them.
// Whatever a reader accepts must be a sound mesh.
#include "base/os/os.h"
#include "mesh/camera_track.h"
#include "mesh/load.h"

#include <math.h>
#include <stdlib.h>

static void write_file(const char *path, const uint8_t *data, size_t size) {
    FILE *file = os_open(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0) {
        abort();
    }
}

static bool is_sound(const TriangleMesh *mesh) {
    bool ok = mesh->triangle_count > 0 && mesh->triangle_count <= MESH_MAX_TRIANGLES;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        ok &= mesh->triangles[i / 3][i % 3] < mesh->vertex_count;
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++) {
        ok &= fabsf(mesh->vertices[i / 3][i % 3]) <= (float)MESH_FARTHEST_UNSCALED;
        ok &= !mesh->materials || mesh->materials[i / 3].texture <= mesh->texture_count;
        ok &= !mesh->texcoords || isfinite(mesh->texcoords[i / 3][i % 2]);
    }
    return ok;
}

static void read_warning(void *user, Location where, const char *message) {
    (void)user;
    if (!where.file || !*message) {
        abort();
    }
}

// Any file may be named as a camera's.
static void read_camera(const MeshSource *source) {
    CameraTrack track;
    ShoalError error = {0};
    if (camera_track_load(&track, source->path, source->where, NULL, &error)) {
        CameraPose pose = camera_track_pose(&track, 0.3, 0.3);
        if (!(fabs(point_length(pose.up) - 1) < 1e-6 && pose.half_height > 0)) {
            abort();
        }
    } else if (error.status != SHOAL_BAD_INPUT) {
        abort();
    }
    camera_track_free(&track);
}

// An OBJ file may name itself as its material library, since each skips the other's lines.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    MeshSource source = {
        .path = "input." READER, .where = {"fuzz", 1}, .on_warning.callback = read_warning};
    write_file(source.path, data, size);
    TriangleMesh mesh;
    ShoalError error = {0};
    bool animated = false;
    if (mesh_load(&mesh, &source, &animated, &error) ? !is_sound(&mesh)
                                                     : error.status != SHOAL_BAD_INPUT) {
        abort();
    }
    mesh_free(&mesh);
    read_camera(&source);
    return 0;
}
