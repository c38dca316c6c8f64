// The material libraries of an OBJ file.
#ifndef SHOAL_MESH_READ_MTL_H
#define SHOAL_MESH_READ_MTL_H

#include "mesh/read/builder.h"
#include "mesh/read/scanner.h"

typedef struct {
    uint64_t name; // its hash
    Material material;
    double scale[2], offset[2]; // of texture coordinates
    char *texture_path;         // until the material is first used
} MtlMaterial;

typedef struct {
    MtlMaterial *materials;
    size_t count, room;
    bool is_named, is_missing; // whether the OBJ names any, and any that cannot be read
} MtlLibrary;

// Adds the files that the rest of an `mtllib` line names. One that is missing gets a warning.
bool mtl_read(MtlLibrary *library, MeshBuilder *builder, Scanner line);

// Loads its texture if need be. An unknown name gives no material.
bool mtl_use(MtlLibrary *library, MeshBuilder *builder, Word name, MtlMaterial *material);

void mtl_free(MtlLibrary *library);

#endif
