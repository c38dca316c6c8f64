// What the files that write a USD stage share. Open one through io/sink.h.
#ifndef SHOAL_IO_USD_USD_H
#define SHOAL_IO_USD_USD_H

#include "body/draw_mesh.h"
#include "body/texture_stack.h"
#include "io/sink.h"
#include "mesh/image.h"
#include "mesh/mesh.h"
#include "scene/scene.h"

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
} UsdMoment;

#define FOR_EACH_MOMENT(moment, moments)                                                           \
    for (rewind(moments); fread(&(moment), sizeof(moment), 1, moments) == 1;)

enum { USD_NAME_SIZE = NAME_SIZE + 8 };

// Of a section's prim: an identifier, and like that of no section with another `number`. With "__"
// and a word after it, it is like none at all.
void usd_name(const Section *section, uint32_t number, char name[USD_NAME_SIZE]);

void usd_write_string(FILE *file, const char *text);
void usd_write_vector(FILE *file, float3 v, int digits);

// Copies a scratch file from its start, and closes it, which gives its room back.
bool usd_append_spool(FILE **spool, FILE *file);

// ---- mesh.c: the contents of a Mesh prim, for fish and obstacles alike ----

#define USD_MATERIALS "/Shoal/Materials"

typedef struct {
    FILE *file;             // for what goes under USD_MATERIALS
    const char *stage_path; // beside which textures go
    const Scene *scene;     // whose files no texture may replace
} UsdMaterials;

typedef struct {
    Image texture;        // 8-bit RGBA; with no pixels, there is none ...
    bool has_own_colors;  // ... and then whether the vertices give the color
    bool alpha_is_silver; // or else it makes holes, if the material has a cutoff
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

// All of it, with its materials.
bool usd_write_mesh(FILE *file, const UsdMaterials *materials, const UsdMesh *mesh,
                    ShoalError *error);

// What changes as a mesh deforms.
typedef enum { SHAPE_POINTS, SHAPE_NORMALS, SHAPE_EXTENT, SHAPE_PARTS } ShapePart;
extern const char *const USD_SHAPE_DECLARATIONS[SHAPE_PARTS];

// The value of one part, and all of them as attributes.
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
                         FILE *moments, ShoalError *error);

#endif
