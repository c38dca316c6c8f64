// Seabeds from pictures, or from noise.
#pragma once

#include "mesh/mesh.h"

enum {
    HEIGHTMAP_LONGEST_SIDE = 16384, // pixels
    HEIGHTMAP_MESH_SIDE = 1024,     // vertices
};

// Columns run along +x and rows along +z. A function that fails leaves its result empty.
typedef struct {
    uint32_t width, depth;
    float *levels; // 0 to 1, row by row
} Heightmap;

// Reads a PNG, JPEG or PGM, keeping up to 16 bits. Color counts by its brightness. `where` is the
// line that named the file.
bool heightmap_load(Heightmap *map, const char *path, Location where, ShoalError *error);

// Gentle rolling dunes that span all levels, for a seabed with no file.
bool heightmap_generate(Heightmap *map, uint32_t seed, ShoalError *error);

// The surface in a box of `size` centered on the origin: level 0 on its floor, level 1 on its top,
// the first and last pixels on its edges, triangles counterclockwise from above. size[1] may be 0.
// A side of over HEIGHTMAP_MESH_SIDE pixels is averaged down to that many vertices.
bool heightmap_mesh(TriangleMesh *mesh, const Heightmap *map, const double size[3],
                    ShoalError *error);

bool heightmap_check_size(const double size[3], ShoalError *error);

void heightmap_free(Heightmap *map);
