#include "io/png.h"

#include <stb_image_write.h>

static void write_bytes(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

bool png_write(Output *output, int width, int height, int channels, const uint8_t *pixels,
               ShoalError *error) {
    return (stbi_write_png_to_func(write_bytes, output->file, width, height, channels, pixels,
                                   channels * width) ||
            FAIL(error, "out of memory while encoding %s", output->path)) &&
           output_check(output, error);
}
