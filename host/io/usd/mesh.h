// What goes inside a Mesh prim, for fish and obstacles alike.
#ifndef SHOAL_IO_USD_MESH_H
#define SHOAL_IO_USD_MESH_H

#include "body/draw_mesh.h"
#include "body/texture_stack.h"
#include "io/usd/material.h"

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

#endif
