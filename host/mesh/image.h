// Pictures as a viewer shows them: decoded, and turned as a JPEG's EXIF orientation says.
#pragma once

#include "base/asset.h"

enum { IMAGE_LONGEST_SIDE = 16384 }; // pixels

typedef enum { IMAGE_RGBA8, IMAGE_GRAY16 } ImageLayout;

typedef struct {
    uint32_t width, height;
    void *pixels; // row by row from the top left, for free()
} Image;

// Reads only the header, and leaves `pixels` NULL.
bool image_measure(Image *image, const Asset *file, ShoalError *error);

// After a failure there is nothing to free.
bool image_decode(Image *image, const Asset *file, ImageLayout layout, ShoalError *error);
