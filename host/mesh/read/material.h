// Colors and textures, as the readers find them.
#ifndef SHOAL_MESH_READ_MATERIAL_H
#define SHOAL_MESH_READ_MATERIAL_H

#include "mesh/read/builder.h"

// Sets the color from levels of 0 to 1: as a display shows them, or in proportion to light.
void material_set_srgb(Material *material, const double levels[3]);
void material_set_linear(Material *material, const double lights[3]);

// Each sets `*texture` as a Material has it. A picture that is missing or unusable gets a warning,
// and is 0. The first takes over `picture->bytes`.
bool texture_add(MeshBuilder *builder, Asset *picture, uint8_t *texture);
bool texture_add_file(MeshBuilder *builder, const char *path, uint8_t *texture);

#endif
