// A rough test of range, on 16-bit positions, that lets through every fish within a radius of a box
// and few others. A difference that wraps around only lets more pass.
#ifndef SHOAL_SIM_CPU_SIFT_H
#define SHOAL_SIM_CPU_SIFT_H

#include "sim/cpu/batch.h"
#include "sim/cpu/lanes/vectors.h"

// All in rough units.
typedef struct {
    const int16_t *positions[3];      // by slot
    uint32_t center[3], half_size[3]; // see rough_pair
    int16_t most;                     // of the squared distance from the box, over 2^16
} Sieve;

// A rough number in both halves of a word, which is the quickest to spread over a vector.
FUNCTION uint32_t rough_pair(int number) {
    return ((uint32_t)number & 0xffffU) * 0x10001U;
}

#ifdef X86

FUNCTION Native rough_square(const Sieve *sieve, size_t axis, size_t first) {
    Native offset = (Native)((Ushorts)load_vector(sieve->positions[axis] + first) -
                             (Ushorts)splat(sieve->center[axis]));
#ifdef __AVX2__
    Native size = X86(abs_epi16)(offset);
#else
    Native size = X86(max_epi16)(offset, (Native)(-(Ushorts)offset));
#endif
    Native gap = X86(subs_epu16)(size, (Native)splat(sieve->half_size[axis]));
    return X86(mulhi_epi16)(gap, gap);
}

FUNCTION Shorts rough_distance(const Sieve *sieve, size_t first) {
    Native sum = X86(adds_epi16)(rough_square(sieve, 0, first), rough_square(sieve, 1, first));
    return (Shorts)X86(adds_epi16)(sum, rough_square(sieve, 2, first));
}

// A bit for each of the CHUNK_LENGTH slots from `first` on that passes.
FUNCTION uint32_t sift_chunk(const Sieve *sieve, size_t first) {
#ifdef __AVX512F__
    return _mm512_cmple_epi16_mask((Native)rough_distance(sieve, first),
                                   _mm512_set1_epi16(sieve->most));
#else
    uint32_t far = 0;
    for (size_t at = 0; at < CHUNK_LENGTH; at += (size_t)4 * LANES) {
        Native bytes = X86(packs_epi16)(
            (Native)(rough_distance(sieve, first + at) > sieve->most),
            (Native)(rough_distance(sieve, first + at + (size_t)2 * LANES) > sieve->most));
#ifdef __AVX2__
        bytes = _mm256_permute4x64_epi64(bytes, 0xD8); // it packs each 128 bits apart
#endif
        far |= (uint32_t)X86(movemask_epi8)(bytes) << at;
    }
    return ~far;
#endif
}

#else

FUNCTION int rough_square(const Sieve *sieve, size_t axis, size_t slot) {
    int offset = (int16_t)(sieve->positions[axis][slot] - (int16_t)sieve->center[axis]);
    int16_t gap = (int16_t)max_int(max_int(offset, -offset) - (int16_t)sieve->half_size[axis], 0);
    return gap * gap >> 16;
}

FUNCTION uint32_t sift_chunk(const Sieve *sieve, size_t first) {
    static const uint16_t BITS[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                      256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const uint16_t most = sieve->most == INT16_MAX ? UINT16_MAX : (uint16_t)sieve->most;
    uint32_t mask = 0;
    for (size_t half = 0; half < CHUNK_LENGTH; half += 16) {
        uint16_t bits = 0;
#pragma omp simd reduction(| : bits)
        for (size_t i = 0; i < 16; i++) {
            size_t slot = first + half + i;
            uint16_t sum = (uint16_t)(rough_square(sieve, 0, slot) + rough_square(sieve, 1, slot) +
                                      rough_square(sieve, 2, slot));
            bits |= (uint16_t)(BITS[i] & -(sum <= most));
        }
        mask |= (uint32_t)bits << half;
    }
    return mask;
}

#endif
#endif
