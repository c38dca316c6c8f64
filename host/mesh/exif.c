#include "mesh/exif.h"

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

static uint64_t find_orientation(const Asset *file) {
    for (size_t at = 2; at + 4 <= file->size && asset_has(file, at, "\xFF");) {
        uint64_t marker = asset_integer(file, at + 1, 1, true);
        size_t end = at + 2 + (size_t)asset_integer(file, at + 2, 2, true);
        if (marker == MARKER_SCAN) {
            break;
        }
        if (marker == MARKER_EXIF && end <= file->size && asset_has(file, at + 4, "Exif")) {
            return find_tag(file, at + 10, end);
        }
        at = marker == 0xFF ? at + 1 : end; // a marker may follow any number of these
    }
    return 0;
}

Orientation exif_orientation(const Asset *file) {
    uint64_t tag = asset_has(file, 0, "\xFF\xD8") ? find_orientation(file) : 0;
    return (Orientation){.transposed = tag >= 5 && tag <= 8,
                         .flips_x = tag == 2 || tag == 3 || tag == 6 || tag == 7,
                         .flips_y = tag == 3 || tag == 4 || tag == 7 || tag == 8};
}
