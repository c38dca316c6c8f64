// A species' skin as pixels: the user's picture, or its body's own.
#ifndef SHOAL_BODY_SKIN_IMAGE_H
#define SHOAL_BODY_SKIN_IMAGE_H

#include "mesh/image.h"
#include "scene/scene.h"

// In sRGB, with alpha for the share that is mirror. Free the pixels even after a failure.
bool skin_image(Image *image, const SceneSpecies *species, uint32_t max_side, ShoalError *error);

// Sets the alpha of a picture's pixels: what is pale and gray is mirror.
void find_silver(uint8_t *pixels, size_t count);

// From 0 to 1, as a byte.
uint8_t to_level(float share);

#endif
