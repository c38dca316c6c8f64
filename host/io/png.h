#pragma once

#include "base/output.h"

// `pixels` holds 8-bit gray, or red, green and blue, or those and alpha, top row first.
bool png_write(Output *output, int width, int height, int channels, const uint8_t *pixels,
               ShoalError *error);

// Whether a file has exactly the bytes that png_write would write.
bool png_file_matches(const char *path, int width, int height, int channels, const uint8_t *pixels);
