#ifndef SHOAL_RENDER_POST_DOWNSAMPLE_H
#define SHOAL_RENDER_POST_DOWNSAMPLE_H

#include <stdint.h>

// Makes an 8-bit sRGB picture `factor` times smaller each way, in place, by the mean of its light.
void downsample_picture(uint8_t *pixels, int width, int height, int channels, int factor);

#endif
