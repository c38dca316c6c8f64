// Walks a PLY file without keeping its values.
#ifndef SHOAL_MESH_PLY_H
#define SHOAL_MESH_PLY_H

#include "base/asset.h"

// Whether the header is sound and all that it promises follows. Adds the faces that it promises to
// `*face_count`, either way.
bool ply_is_whole(const Asset *asset, uint64_t *face_count);

#endif
