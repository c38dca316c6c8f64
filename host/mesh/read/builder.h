// Gathers the faces that a reader finds into a mesh, and enforces the limits on size and work.
#pragma once

#include "base/os/os.h"
#include "mesh/load.h"
#include "mesh/read/scanner.h"
#include "mesh/transform.h"

enum {
    MAX_FACE_CORNERS = 10000, // triangulating a polygon is at least quadratic in this
    MAX_MESH_WARNINGS = 16,
    RECENT_VERTEX_BITS = 18,
};

typedef struct {
    Point position;
    float texcoord[2];
    Material material;
} FaceCorner;

typedef struct {
    const MeshSource *source;
    Asset file;
    ShoalError *error;

    // The reader sets these.
    bool is_mirrored; // for the faces that follow
    bool has_texcoords;
    bool is_animated;

    TriangleMesh mesh;
    uint32_t vertex_room, triangle_room;
    uint64_t work_left;
    uint32_t face_start; // the count of vertices before this face
    uint32_t corner_count;
    uint32_t corners[MAX_FACE_CORNERS];
    uint32_t recent[1 << RECENT_VERTEX_BITS]; // a cache that merges most equal vertices
    uint32_t warning_count;
    uint64_t warnings[MAX_MESH_WARNINGS]; // hashes
} MeshBuilder;

// Reads the file's bytes. Borrows its arguments.
MeshBuilder *mesh_builder_create(const MeshSource *source, ShoalError *error);
void mesh_builder_destroy(MeshBuilder *builder);

// As asset_read, for a file that the mesh names.
bool mesh_builder_read(MeshBuilder *builder, Asset *file);

// Records a file that the mesh names, so that no output overwrites it even if it is not read.
bool mesh_builder_note(MeshBuilder *builder, const char *path);

bool mesh_builder_add_corner(MeshBuilder *builder, const FaceCorner *corner);
bool mesh_builder_end_face(MeshBuilder *builder);

// Moves the finished mesh to `mesh`.
bool mesh_builder_finish(MeshBuilder *builder, TriangleMesh *mesh);

// Rejects a file that declares too many triangles, before they are read.
bool mesh_builder_expect(MeshBuilder *builder, uint64_t triangle_count);

// Charges for work that the file's size and its triangles do not bound, in units of a few
// nanoseconds. Rejects a file that needs more than a few seconds of it.
bool mesh_builder_spend(MeshBuilder *builder, uint64_t work);

// Warns with "the mesh PATH ", followed by the formatted text. Repeats are dropped.
PRINTF_LIKE(2, 3) void mesh_builder_warn(MeshBuilder *builder, const char *format, ...);

// Turns the bad input that was just rejected into a warning. Returns false after any other failure.
bool mesh_builder_demote_error(MeshBuilder *builder);

#define REJECT_MESH(builder, ...) REJECT_ASSET(&(builder)->file, (builder)->error, __VA_ARGS__)

// ---- Sidecar files: the files that a mesh file names ----

// Looks for `name`, with / or \ as its separator, relative to the folder of `owner`. Exporters
// often write the paths of the artist's machine, so it then looks for the last component in that
// folder, and in `textures` there. If it is not found, `path` is where it should have been.
bool find_sidecar(const char *owner, Word name, char path[OS_PATH_SIZE]);

// ---- Colors and textures ----

// Each sets the color from values of 0 to 1, which are sRGB or linear.
void material_set_srgb(Material *material, const double levels[3]);
void material_set_linear(Material *material, const double lights[3]);

// Each sets `*texture` as Material.texture needs it. A picture that is missing or unusable gets a
// warning, and gives 0. texture_add takes ownership of `picture->bytes`.
bool texture_add(MeshBuilder *builder, Asset *picture, uint8_t *texture);
bool texture_add_file(MeshBuilder *builder, const char *path, uint8_t *texture);

// ---- The readers. Each gives the builder the faces of its file ----

bool gltf_read(MeshBuilder *builder); // as text or as GLB
bool obj_read(MeshBuilder *builder);
bool ply_read(MeshBuilder *builder);
bool stl_read(MeshBuilder *builder);
