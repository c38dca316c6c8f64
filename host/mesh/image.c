#include "mesh/image.h"

#include "mesh/jpeg.h"

#include <stb_image.h>

#include <string.h>

static bool reject_damaged(const Asset *file, ShoalError *error) {
    return REJECT_ASSET(file, error,
                        "is cut short, damaged, or a rare kind of PNG or JPEG; save it again as a "
                        "PNG");
}

bool image_measure(Image *image, const Asset *file, ShoalError *error) {
    *image = (Image){0};
    int width = 0;
    int height = 0;
    if (jpeg_is_cut_short(file) ||
        !stbi_info_from_memory((const stbi_uc *)file->bytes, (int)file->size, &width, &height,
                               NULL) ||
        width == 0 || height == 0) {
        return asset_has(file, 0, "\x89PNG") || asset_has(file, 0, "\xFF\xD8")
                   ? reject_damaged(file, error)
                   : REJECT_ASSET(file, error, "is not a PNG or JPEG; save it as one of those");
    }
    // A BMP that is stored from the top down gives a negative height.
    uint32_t rows = height < 0 ? 0 - (uint32_t)height : (uint32_t)height;
    bool transposed = jpeg_orientation(file).transposed;
    image->width = transposed ? rows : (uint32_t)width;
    image->height = transposed ? (uint32_t)width : rows;
    return (image->width <= IMAGE_LONGEST_SIDE && image->height <= IMAGE_LONGEST_SIDE) ||
           REJECT_ASSET(file, error, "is %ux%u; it may have up to %d pixels a side", image->width,
                        image->height, IMAGE_LONGEST_SIDE);
}

static void copy_upright(Image *image, const char *stored, size_t pixel_size, Orientation turn) {
    char *next = image->pixels;
    for (size_t y = 0; y < image->height; y++) {
        size_t row = turn.flips_y ? image->height - 1 - y : y;
        for (size_t x = 0; x < image->width; x++, next += pixel_size) {
            size_t column = turn.flips_x ? image->width - 1 - x : x;
            size_t from =
                turn.transposed ? column * image->height + row : row * image->width + column;
            memcpy(next, stored + from * pixel_size, pixel_size);
        }
    }
}

bool image_decode(Image *image, const Asset *file, ImageLayout layout, ShoalError *error) {
    if (!image_measure(image, file, error)) {
        return false;
    }
    const stbi_uc *bytes = (const stbi_uc *)file->bytes;
    int width = 0;
    int height = 0;
    // An 8-bit pixel comes times 257, so white is 65535 either way.
    void *stored =
        layout == IMAGE_GRAY16
            ? (void *)stbi_load_16_from_memory(bytes, (int)file->size, &width, &height, NULL, 1)
            : (void *)stbi_load_from_memory(bytes, (int)file->size, &width, &height, NULL, 4);
    size_t count = (size_t)image->width * image->height;
    size_t pixel_size = layout == IMAGE_GRAY16 ? 2 : 4;
    bool is_whole = stored && (size_t)width * (size_t)height == count;
    image->pixels = is_whole ? allocate(count, pixel_size, error) : NULL;
    if (image->pixels) {
        copy_upright(image, stored, pixel_size, jpeg_orientation(file));
    }
    stbi_image_free(stored);
    return is_whole ? image->pixels != NULL : reject_damaged(file, error);
}
