// Netpbm's gray pictures, binary or plain. stb_image does not serve: it swaps the bytes of 16-bit
// files, ignores the stated white, and hands back unset memory for a file that is cut short.
#ifndef SHOAL_MESH_PGM_H
#define SHOAL_MESH_PGM_H

#include "base/asset.h"

typedef struct {
    const Asset *asset;
    size_t at;
    bool plain;
    uint32_t width, height, white;
} Pgm;

bool pgm_recognize(const Asset *asset);

// Reads the header. Borrows `asset`.
bool pgm_open(Pgm *pgm, const Asset *asset, ShoalError *error);

// Fills width * height levels from 0 to 1.
bool pgm_read(Pgm *pgm, float *levels, ShoalError *error);

#endif
