// The numbers of binary files.
#ifndef SHOAL_MESH_READ_SCALAR_H
#define SHOAL_MESH_READ_SCALAR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum { SCALAR_UNSIGNED, SCALAR_SIGNED, SCALAR_REAL } ScalarKind;

typedef struct {
    uint8_t size; // bytes: up to 4 for an integer, 4 or 8 for a real
    ScalarKind kind;
} ScalarType;

// What stands for 1 where an integer is a share.
static inline double scalar_full(ScalarType type) {
    uint64_t ones = ((UINT64_C(1) << 4 * type.size) << 4 * type.size) - 1;
    return type.kind == SCALAR_REAL ? 1 : (double)(ones >> (type.kind == SCALAR_SIGNED));
}

static inline double scalar_read(const void *from, ScalarType type, bool big_endian) {
    const uint8_t *bytes = from;
    uint64_t bits = 0;
    for (int i = 0; i < type.size; i++) {
        bits = bits << 8 | bytes[big_endian ? i : type.size - 1 - i];
    }
    if (type.kind != SCALAR_REAL) {
        double full = scalar_full(type);
        return (double)bits > full ? (double)bits - 2 * (full + 1) : (double)bits;
    }
    double wide = 0;
    float narrow = 0;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    return type.size == sizeof wide ? wide : (double)narrow;
}

#endif
