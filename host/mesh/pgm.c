#include "mesh/pgm.h"

#include <string.h>

enum { MAX_DIGITS = 9 };

bool pgm_recognize(const Asset *asset) {
    return asset_has(asset, 0, "P5") || asset_has(asset, 0, "P2");
}

static bool read_number(Pgm *pgm, uint32_t *number) {
    const char *at = pgm->asset->bytes + pgm->at;
    for (at += strspn(at, " \t\r\n"); *at == '#'; at += strspn(at, " \t\r\n")) {
        at += strcspn(at, "\r\n");
    }
    size_t digits = strspn(at, "0123456789");
    if (digits == 0 || digits > MAX_DIGITS) {
        return false;
    }
    *number = 0;
    for (size_t i = 0; i < digits; i++) {
        *number = *number * 10 + (uint32_t)(at[i] - '0');
    }
    pgm->at = (size_t)(at - pgm->asset->bytes) + digits;
    return true;
}

bool pgm_open(Pgm *pgm, const Asset *asset, ShoalError *error) {
    *pgm = (Pgm){.asset = asset, .at = 2, .plain = asset_has(asset, 0, "P2")};
    if (!read_number(pgm, &pgm->width) || !read_number(pgm, &pgm->height) ||
        !read_number(pgm, &pgm->white) || pgm->white == 0 || pgm->white > UINT16_MAX) {
        return REJECT_ASSET(asset, error,
                            "has a broken PGM header; it must give a width, a height and a white "
                            "of 1 to 65535");
    }
    // One white space ends the header, and the next byte may be a pixel that looks like another.
    pgm->at += !pgm->plain;
    return true;
}

static bool read_pixel(Pgm *pgm, uint32_t *pixel) {
    if (pgm->plain) {
        return read_number(pgm, pixel);
    }
    size_t width = pgm->white > UINT8_MAX ? 2 : 1;
    if (pgm->at + width > pgm->asset->size) {
        return false;
    }
    *pixel = (uint32_t)asset_integer(pgm->asset, pgm->at, width, true);
    pgm->at += width;
    return true;
}

bool pgm_read(Pgm *pgm, float *levels, ShoalError *error) {
    size_t count = (size_t)pgm->width * pgm->height;
    for (size_t i = 0; i < count; i++) {
        uint32_t pixel = 0;
        if (!read_pixel(pgm, &pixel)) {
            return REJECT_ASSET(pgm->asset, error,
                                "is cut short after %zu of %zu pixels; save or copy it again", i,
                                count);
        }
        if (pixel > pgm->white) {
            return REJECT_ASSET(pgm->asset, error, "has a pixel of %u; its header allows 0 to %u",
                                pixel, pgm->white);
        }
        levels[i] = (float)pixel / (float)pgm->white;
    }
    return true;
}
