// What the files that write a USD stage share. Open one through io/sink.h.
#pragma once

#include "body/draw_mesh.h"
#include "body/texture_stack.h"
#include "io/sink.h"
#include "mesh/image.h"

#include "glsl/model/portable.h"
#include "glsl/render/layout.h"

#include <stdio.h>

// ---- stage.c ----

// What a stage keeps of each snapshot until its end, in a scratch file.
typedef struct {
    uint32_t time_code;
    float aperture;
    double time;
    View view;
} UsdSample;

#define FOR_EACH_SAMPLE(sample, samples)                                                           \
    for (rewind(samples); fread(&(sample), sizeof(sample), 1, samples) == 1;)

enum { USD_NAME_SIZE = NAME_SIZE + 8 };

// The name of a section's prim. It is an identifier, and differs from that of any section with
// another `number`. Appending "__" and a word gives a name that no section has.
void usd_name(const Section *section, uint32_t number, char name[USD_NAME_SIZE]);

void usd_write_string(FILE *file, const char *text);
void usd_write_vector(FILE *file, float3 v, int digits);

// Copies a whole scratch file to `file`, and closes it to free its disk space.
bool usd_append_spool(FILE **spool, FILE *file);

// ---- mesh.c: the contents of a Mesh prim, for fish and obstacles alike ----

#define USD_MATERIALS "/Shoal/Materials"

typedef struct {
    FILE *file;             // for what goes under USD_MATERIALS
    const char *stage_path; // textures are written beside it
    const Scene *scene;     // no texture may overwrite its files
} UsdMaterials;

typedef struct {
    Image texture;        // 8-bit RGBA; no pixels for none
    bool has_own_colors;  // with no texture: whether the vertices give the color
    bool alpha_is_silver; // if not, alpha below the material's cutoff makes holes
    Material material;    // its color, wraps and cutoff
    float roughness;
} UsdSurface;

typedef struct {
    const char *name; // from usd_name
    const DrawMesh *mesh;
    const TextureStack *textures; // of its vertices' materials
    UsdSurface plain;             // for vertices that have none
    bool ignores_materials;
    bool is_double_sided;
} UsdMesh;

// Writes the mesh's attributes and its materials.
bool usd_write_mesh(FILE *file, const UsdMaterials *materials, const UsdMesh *mesh,
                    ShoalError *error);

// What changes as a mesh deforms.
typedef enum { SHAPE_POINTS, SHAPE_NORMALS, SHAPE_EXTENT, SHAPE_PARTS } ShapePart;
extern const char *const USD_SHAPE_DECLARATIONS[SHAPE_PARTS];

// The first writes the value of one part. The second writes all parts as attributes.
void usd_write_shape_part(FILE *file, const DrawMesh *mesh, ShapePart part);
void usd_write_shape(FILE *file, const DrawMesh *mesh);

// ---- instancer.c ----

typedef struct Instancer Instancer;

// Borrows the sink.
Instancer *instancer_create(const Sink *sink, const UsdMaterials *materials, ShoalError *error);
void instancer_destroy(Instancer *instancer); // may be NULL

// `shown` is the scene at the snapshot's time.
bool instancer_add(Instancer *instancer, const Scene *shown, const Snapshot *snapshot,
                   ShoalError *error);

// The prim /Shoal/Fish. A failure shows in errno.
bool instancer_write(Instancer *instancer, FILE *file);

// ---- obstacles.c ----

// The prim /Shoal/Obstacles, with a mesh for each.
bool usd_write_obstacles(FILE *file, const UsdMaterials *materials, const Scene *scene,
                         FILE *samples, ShoalError *error);
