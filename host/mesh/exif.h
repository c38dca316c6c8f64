// Which way up a camera held a JPEG.
#ifndef SHOAL_MESH_EXIF_H
#define SHOAL_MESH_EXIF_H

#include "base/asset.h"

// What turns the stored pixels upright, in this order.
typedef struct {
    bool transposed, flips_x, flips_y;
} Orientation;

// Nothing, for a file with no such tag or a damaged one.
Orientation exif_orientation(const Asset *file);

#endif
