// The picture that a glTF file carries within it.
#ifndef SHOAL_MESH_EMBEDDED_TEXTURE_H
#define SHOAL_MESH_EMBEDDED_TEXTURE_H

#include "base/asset.h"

struct aiScene;

// Fills `bytes` and `size` with the base color of the part with the most faces. They stay empty if
// that has none, or one in a file of its own, or one that is neither a PNG nor a JPEG.
bool mesh_picture_copy(const struct aiScene *scene, Asset *picture, ShoalError *error);

#endif
