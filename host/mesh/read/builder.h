// Gathers the faces that a reader finds into a mesh, and enforces the limits on size and work.
#ifndef SHOAL_MESH_READ_BUILDER_H
#define SHOAL_MESH_READ_BUILDER_H

#include "base/os/os.h"
#include "mesh/load.h"
#include "mesh/read/scanner.h"
#include "mesh/transform.h"

enum {
    MAX_FACE_CORNERS = 10000, // cutting a polygon takes the square of that at least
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
    uint32_t recent[1 << RECENT_VERTEX_BITS]; // vertices by their hash, so that faces share most
    uint32_t warning_count;
    uint64_t warnings[MAX_MESH_WARNINGS]; // hashes
} MeshBuilder;

// Reads the file's bytes. Borrows its arguments.
MeshBuilder *mesh_builder_create(const MeshSource *source, ShoalError *error);
void mesh_builder_destroy(MeshBuilder *builder);

// As asset_read, for a file that the mesh names.
bool mesh_builder_read(MeshBuilder *builder, Asset *file);

// Lists a file that the mesh names, whether or not it is read.
bool mesh_builder_note(MeshBuilder *builder, const char *path);

bool mesh_builder_add_corner(MeshBuilder *builder, const FaceCorner *corner);
bool mesh_builder_end_face(MeshBuilder *builder);

// Hands the mesh over.
bool mesh_builder_finish(MeshBuilder *builder, TriangleMesh *mesh);

// Refuses a file that is known to hold too many, before they are read.
bool mesh_builder_expect(MeshBuilder *builder, uint64_t triangle_count);

// Counts work that the file's size and its triangles do not bound, in steps of a few nanoseconds,
// and refuses a file that asks for over some seconds of it.
bool mesh_builder_spend(MeshBuilder *builder, uint64_t work);

// Warns with "the mesh PATH ", then the rest. Nothing is said twice.
PRINTF_LIKE(2, 3) void mesh_builder_warn(MeshBuilder *builder, const char *format, ...);

// Makes a warning of the bad input that was just rejected. False after any other failure.
bool mesh_builder_forgive(MeshBuilder *builder);

#define REJECT_MESH(builder, ...) REJECT_ASSET(&(builder)->file, (builder)->error, __VA_ARGS__)

// ---- Sidecar files: the files that a mesh file names ----

// Looks for `name` from the folder of `owner`, with / or \ between its folders. Failing that, it
// looks for the last part of it in that folder and in `textures` there, since exporters write the
// paths of the artist's machine. If it is nowhere, `path` is where it should have been.
bool find_sidecar(const char *owner, Word name, char path[OS_PATH_SIZE]);

// ---- Colors and textures ----

// Sets the color from levels of 0 to 1: as a display shows them, or in proportion to light.
void material_set_srgb(Material *material, const double levels[3]);
void material_set_linear(Material *material, const double lights[3]);

// Each sets `*texture` as a Material has it. A picture that is missing or unusable gets a warning,
// and is 0. The first takes over `picture->bytes`.
bool texture_add(MeshBuilder *builder, Asset *picture, uint8_t *texture);
bool texture_add_file(MeshBuilder *builder, const char *path, uint8_t *texture);

// ---- The readers. Each gives the builder the faces of its file ----

bool gltf_read(MeshBuilder *builder); // as text or as GLB
bool obj_read(MeshBuilder *builder);
bool ply_read(MeshBuilder *builder);
bool stl_read(MeshBuilder *builder);

#endif
