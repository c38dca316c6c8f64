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

typedef struct {
    FILE *file;
    bool matches;
} FileComparison;

static void compare_bytes(void *user, void *bytes, int size) {
    FileComparison *comparison = user;
    for (int i = 0; comparison->matches && i < size; i++) {
        comparison->matches = getc(comparison->file) == ((const uint8_t *)bytes)[i];
    }
}

bool png_file_matches(const char *path, int width, int height, int channels,
                      const uint8_t *pixels) {
    FILE *file = os_file_info(path).kind == FILE_REGULAR ? os_open(path, "rb") : NULL;
    if (!file) {
        return false;
    }
    FileComparison comparison = {file, true};
    bool matches = stbi_write_png_to_func(compare_bytes, &comparison, width, height, channels,
                                          pixels, channels * width) &&
                   comparison.matches && getc(file) == EOF;
    fclose(file);
    return matches;
}
