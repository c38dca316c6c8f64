#ifndef SHOAL_IO_PNG_H
#define SHOAL_IO_PNG_H

#include "base/output.h"

// `pixels` holds 8-bit red, green and blue, top row first.
bool png_write(Output *output, int width, int height, const uint8_t *pixels, ShoalError *error);

#endif
