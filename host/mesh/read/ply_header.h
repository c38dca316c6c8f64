// What a PLY file says that it holds.
#ifndef SHOAL_MESH_READ_PLY_HEADER_H
#define SHOAL_MESH_READ_PLY_HEADER_H

#include "mesh/read/scalar.h"
#include "mesh/read/scanner.h"

enum { PLY_MAX_ELEMENTS = 32, PLY_MAX_PROPERTIES = 256, PLY_MAX_TEXTURES = 255 };

typedef enum {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_U,
    PLY_V,
    PLY_TEXTURE, // which of them a face wears
    PLY_INDICES, // a list
    PLY_PLACES,  // a list, of u and v for each corner
    PLY_UNUSED,
} PlyRole;

typedef struct {
    PlyRole role;
    ScalarType count_type; // of size 0 unless it is a list
    ScalarType type;
} PlyProperty;

typedef enum { PLY_OTHER, PLY_VERTICES, PLY_FACES, PLY_STRIPS } PlyKind;

typedef struct {
    PlyKind kind;
    uint32_t count, property_count;
    bool has[PLY_UNUSED + 1];
    PlyProperty properties[PLY_MAX_PROPERTIES];
} PlyElement;

typedef struct {
    bool is_binary, big_endian;
    uint32_t element_count, texture_count;
    PlyElement elements[PLY_MAX_ELEMENTS];
    Word textures[PLY_MAX_TEXTURES]; // names of files
} PlyHeader;

// Fills a zeroed header, and leaves the scanner at the first byte of the data.
bool ply_header_read(PlyHeader *header, Scanner *scanner, ShoalError *error);

#endif
