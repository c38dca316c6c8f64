#include "mesh/jpeg.h"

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

bool jpeg_is_cut_short(const Asset *file) {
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

Orientation jpeg_orientation(const Asset *file) {
    uint64_t tag = asset_has(file, 0, "\xFF\xD8") ? find_orientation(file) : 0;
    return (Orientation){.transposed = tag >= 5 && tag <= 8,
                         .flips_x = tag == 2 || tag == 3 || tag == 6 || tag == 7,
                         .flips_y = tag == 3 || tag == 4 || tag == 7 || tag == 8};
}
