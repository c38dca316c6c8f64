// What stb_image does not tell of a JPEG: which way up the camera was, and whether it is whole.
#ifndef SHOAL_MESH_JPEG_H
#define SHOAL_MESH_JPEG_H

#include "base/asset.h"

// What turns the stored pixels upright, in this order.
typedef struct {
    bool transposed, flips_x, flips_y;
} Orientation;

// Nothing, for a file with no such tag or a damaged one.
Orientation jpeg_orientation(const Asset *file);

// Whether it is a JPEG that lacks its end, where stb_image from 2.28 on would paint gray.
bool jpeg_is_cut_short(const Asset *file);

#endif
