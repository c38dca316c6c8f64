#include "mesh/image.h"

#include <stb_image.h>

#include <string.h>

// ---- JPEG ----
// stb_image does not report a JPEG's EXIF orientation, or whether the file is complete.

// What turns the stored pixels upright, in this order.
typedef struct {
    bool transposed, flips_x, flips_y;
} Orientation;

enum { MARKER_EXIF = 0xE1, MARKER_SCAN = 0xDA, TAG_ORIENTATION = 0x112, ENTRY_SIZE = 12 };

// The tag's value in the TIFF directory that lies between `start` and `end`, or 0.
static uint64_t find_tag(const Asset *file, size_t start, size_t end) {
    if (start + 8 > end) {
        return 0;
    }
    bool big_endian = asset_has(file, start, "MM");
    uint64_t offset = asset_integer(file, start + 4, 4, big_endian);
    if (offset + 2 > end - start) {
        return 0;
    }
    size_t at = start + (size_t)offset;
    uint64_t count = asset_integer(file, at, 2, big_endian);
    for (at += 2; count > 0 && at + ENTRY_SIZE <= end; count--, at += ENTRY_SIZE) {
        if (asset_integer(file, at, 2, big_endian) == TAG_ORIENTATION) {
            return asset_integer(file, at + 8, 2, big_endian);
        }
    }
    return 0;
}

// Where the first segment of that kind from `at` on starts, or else the first scan or the file's
// end.
static size_t find_segment(const Asset *file, size_t at, uint64_t wanted) {
    while (at + 4 <= file->size && asset_has(file, at, "\xFF")) {
        uint64_t marker = asset_integer(file, at + 1, 1, true);
        if (marker == wanted || marker == MARKER_SCAN) {
            break;
        }
        // A marker may follow any number of 0xFF.
        at += marker == 0xFF ? 1 : 2 + (size_t)asset_integer(file, at + 2, 2, true);
    }
    return at;
}

static uint64_t find_orientation(const Asset *file) {
    size_t at = find_segment(file, 2, MARKER_EXIF);
    while (at + 4 <= file->size && asset_has(file, at, "\xFF\xE1")) {
        size_t end = at + 2 + (size_t)asset_integer(file, at + 2, 2, true);
        if (end <= file->size && asset_has(file, at + 4, "Exif")) {
            return find_tag(file, at + 10, end);
        }
        at = find_segment(file, end, MARKER_EXIF);
    }
    return 0;
}

// Whether the file is a JPEG that lacks its end. From 2.28 on, stb_image fills the rest with gray.
static bool jpeg_is_cut_short(const Asset *file) {
    if (!asset_has(file, 0, "\xFF\xD8")) {
        return false;
    }
    // A thumbnail before the scan has an end of its own.
    size_t at = find_segment(file, 2, MARKER_SCAN);
    while (at < file->size && !asset_has(file, at, "\xFF\xD9")) {
        at++;
    }
    return at >= file->size;
}

// A file with no such tag, or a damaged one, counts as upright.
static Orientation jpeg_orientation(const Asset *file) {
    uint64_t tag = asset_has(file, 0, "\xFF\xD8") ? find_orientation(file) : 0;
    return (Orientation){.transposed = tag >= 5 && tag <= 8,
                         .flips_x = tag == 2 || tag == 3 || tag == 6 || tag == 7,
                         .flips_y = tag == 3 || tag == 4 || tag == 7 || tag == 8};
}

// ---- Decoding ----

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
    // stb_image multiplies an 8-bit pixel by 257, so white is 65535 at either depth.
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
