// A rough test of range, on 16-bit positions, that lets through every fish in range and few others.
// Under a third of the candidates pass, so the loop that weighs them has that much less to do.
//
// These are the only parts of the cpu backend that no compiler vectorizes by itself.
#ifndef SHOAL_SIM_CPU_SIFT_H
#define SHOAL_SIM_CPU_SIFT_H

#include "sim/cpu/bins.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

// A candidate that passed is listed as its slot within the grid, under a bit for each axis on which
// it lies beyond a seam.
enum {
    SEAM_SHIFT = 29,
    SLOT_MASK = (1 << SEAM_SHIFT) - 1,
    GATHERED_AT_ONCE = 8,
    SIEVE_SIZE = 1024
};

// Records by their fields.
typedef struct {
    _Alignas(64) int x[SIEVE_SIZE];
    int y[SIEVE_SIZE], z[SIEVE_SIZE];
    uint32_t packed_velocity[SIEVE_SIZE];
} Gathered;

// One grid's.
typedef struct {
    const Record *records;
    const int16_t *x, *y, *z;
    int16_t most; // of the squared distance, over 2^16
} Roughs;

// A rough coordinate in both halves of a word, which is the quickest to spread over a vector.
FUNCTION int rough_pair(int position, uint32_t shift) {
    return (int)(((uint32_t)(position >> shift) & 0xffffU) * 0x10001U);
}

// near_ones gives a bit for each of CHUNK_LENGTH records that may be in range of a viewpoint, which
// is in rough pairs. A difference that wraps only lets more pass. list_bits lists `first` plus the
// number of each set bit, and may write CHUNK_LENGTH entries. gather copies GATHERED_AT_ONCE listed
// records.
#ifdef __AVX2__

// For each byte, the numbers of its set bits.
extern const uint8_t SET_BITS[256][8];

FUNCTION __m256i rough_square(const int16_t *from, int viewpoint) {
    __m256i offset =
        _mm256_sub_epi16(_mm256_set1_epi32(viewpoint), _mm256_loadu_si256((const void *)from));
    return _mm256_mulhi_epi16(offset, offset);
}

FUNCTION __m256i far_ones(Roughs roughs, size_t first, int3 viewpoint) {
    __m256i sum = _mm256_adds_epi16(rough_square(roughs.x + first, viewpoint.x),
                                    rough_square(roughs.y + first, viewpoint.y));
    return _mm256_cmpgt_epi16(_mm256_adds_epi16(sum, rough_square(roughs.z + first, viewpoint.z)),
                              _mm256_set1_epi16(roughs.most));
}

FUNCTION uint32_t near_ones(Roughs roughs, size_t first, int3 viewpoint) {
    __m256i bytes = _mm256_packs_epi16(far_ones(roughs, first, viewpoint),
                                       far_ones(roughs, first + 16, viewpoint));
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, 0xD8));
}

FUNCTION uint32_t *list_bits(uint32_t *list, uint32_t bits, uint32_t first) {
    __m256i firsts = _mm256_set1_epi32((int)first);
    for (int byte = 0; byte < CHUNK_LENGTH / 8; byte++, bits >>= 8) {
        __m256i numbers = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)SET_BITS[bits & 255]));
        _mm256_storeu_si256((void *)list, _mm256_add_epi32(numbers, firsts));
        firsts = _mm256_add_epi32(firsts, _mm256_set1_epi32(8));
        list += __builtin_popcount(bits & 255);
    }
    return list;
}

FUNCTION void gather(Gathered *to, size_t at, const Record *records, const uint32_t *list) {
    __m256i rows[4];
    for (size_t i = 0; i < 4; i++) {
        rows[i] = _mm256_loadu2_m128i((const void *)&records[list[at + i + 4] & SLOT_MASK],
                                      (const void *)&records[list[at + i] & SLOT_MASK]);
    }
    __m256i xy[2] = {_mm256_unpacklo_epi32(rows[0], rows[1]),
                     _mm256_unpacklo_epi32(rows[2], rows[3])};
    __m256i zw[2] = {_mm256_unpackhi_epi32(rows[0], rows[1]),
                     _mm256_unpackhi_epi32(rows[2], rows[3])};
    _mm256_store_si256((void *)&to->x[at], _mm256_unpacklo_epi64(xy[0], xy[1]));
    _mm256_store_si256((void *)&to->y[at], _mm256_unpackhi_epi64(xy[0], xy[1]));
    _mm256_store_si256((void *)&to->z[at], _mm256_unpacklo_epi64(zw[0], zw[1]));
    _mm256_store_si256((void *)&to->packed_velocity[at], _mm256_unpackhi_epi64(zw[0], zw[1]));
}

#else

FUNCTION int rough_square(int16_t position, int viewpoint) {
    int16_t offset = (int16_t)(position - (int16_t)viewpoint);
    return offset * offset >> 16;
}

FUNCTION uint32_t near_ones(Roughs roughs, size_t first, int3 viewpoint) {
    static const uint16_t BITS[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                      256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const uint16_t most = roughs.most == INT16_MAX ? UINT16_MAX : (uint16_t)roughs.most;
    uint32_t mask = 0;
    for (size_t half = 0; half < CHUNK_LENGTH; half += 16) {
        uint16_t bits = 0;
#pragma omp simd reduction(| : bits)
        for (size_t i = 0; i < 16; i++) {
            uint16_t sum = (uint16_t)(rough_square(roughs.x[first + half + i], viewpoint.x) +
                                      rough_square(roughs.y[first + half + i], viewpoint.y) +
                                      rough_square(roughs.z[first + half + i], viewpoint.z));
            bits |= (uint16_t)(BITS[i] & -(sum <= most));
        }
        mask |= (uint32_t)bits << half;
    }
    return mask;
}

FUNCTION uint32_t *list_bits(uint32_t *list, uint32_t bits, uint32_t first) {
    for (; bits; bits &= bits - 1) {
        *list++ = first + (uint32_t)__builtin_ctz(bits);
    }
    return list;
}

FUNCTION void gather(Gathered *to, size_t at, const Record *records, const uint32_t *list) {
    for (size_t i = at; i < at + GATHERED_AT_ONCE; i++) {
        Record record = records[list[i] & SLOT_MASK];
        to->x[i] = record.position.x;
        to->y[i] = record.position.y;
        to->z[i] = record.position.z;
        to->packed_velocity[i] = record.packed_velocity;
    }
}

#endif
#endif
