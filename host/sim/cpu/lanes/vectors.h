// A thin layer over the widest vectors of the instruction set that this file is compiled for. Their
// arithmetic is GCC's and clang's vector extension; here is only what that cannot say.
#pragma once

#include "sim/cpu/columns.h"

#include <stddef.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

// X86(name) is the intrinsic of that name at this width.
#if defined(__AVX512F__)
enum { LANES = 16 };
#define X86(name) _mm512_##name
typedef __m512i Native;
#elif defined(__AVX2__)
enum { LANES = 8 };
#define X86(name) _mm256_##name
typedef __m256i Native;
#elif defined(__SSE2__)
enum { LANES = 4 };
#define X86(name) _mm_##name
typedef __m128i Native;
#else
enum { LANES = 4 };
#endif

// A cast from one to another keeps the bits.
typedef uint32_t Uints __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef uint16_t Ushorts __attribute__((vector_size(4 * LANES)));
typedef int16_t Shorts __attribute__((vector_size(4 * LANES)));

FUNCTION size_t whole_vectors(size_t count) {
    return (count + LANES - 1) & ~(size_t)(LANES - 1);
}

FUNCTION Uints load_vector(const void *from) {
    Uints v;
    memcpy(&v, from, sizeof v);
    return v;
}

FUNCTION void store_vector(void *to, Uints v) {
    memcpy(to, &v, sizeof v);
}

FUNCTION Uints splat(uint32_t x) {
    return (Uints){0} + x;
}

static const uint32_t IN_ORDER[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

FUNCTION Uints lane_numbers(void) {
    return load_vector(IN_ORDER);
}

FUNCTION Floats to_floats(Uints signed_numbers) {
    return __builtin_convertvector((Ints)signed_numbers, Floats);
}

enum { CACHE_LINE = 64 };

// What lies so many bytes after `from`, which need not exist.
FUNCTION void prefetch(const void *from, size_t bytes) {
    __builtin_prefetch(
        (const void *)((uintptr_t)from + bytes)); // NOLINT(performance-no-int-to-ptr)
}

// ---- Masks: a yes or a no for each lane. Comparisons are signed ----

#ifdef __AVX512F__

typedef __mmask16 Mask;

FUNCTION Mask every_lane(void) {
    return 0xffff;
}

FUNCTION Mask less(Mask within, Uints a, Uints b) {
    return _mm512_mask_cmplt_epi32_mask(within, (Native)a, (Native)b);
}

FUNCTION Mask equal(Mask within, Uints a, Uints b) {
    return _mm512_mask_cmpeq_epi32_mask(within, (Native)a, (Native)b);
}

FUNCTION Mask unequal(Mask within, Uints a, Uints b) {
    return _mm512_mask_cmpneq_epi32_mask(within, (Native)a, (Native)b);
}

FUNCTION Mask at_least(Mask within, Floats a, Floats b) {
    return _mm512_mask_cmp_ps_mask(within, a, b, _CMP_GE_OQ);
}

// Zero in the other lanes.
FUNCTION Uints keep(Mask mask, Uints v) {
    return (Uints)_mm512_maskz_mov_epi32(mask, (Native)v);
}

FUNCTION Uints add_where(Mask mask, Uints sum, Uints v) {
    return (Uints)_mm512_mask_add_epi32((Native)sum, mask, (Native)sum, (Native)v);
}

FUNCTION Uints count_where(Mask mask, Uints count) {
    return add_where(mask, count, splat(1));
}

FUNCTION uint32_t bits_of(Mask mask) {
    return mask;
}

#else

typedef Ints Mask;

FUNCTION Mask every_lane(void) {
    return (Mask)splat(UINT32_MAX);
}

FUNCTION Mask less(Mask within, Uints a, Uints b) {
    return within & ((Ints)a < (Ints)b);
}

FUNCTION Mask equal(Mask within, Uints a, Uints b) {
    return within & (a == b);
}

FUNCTION Mask unequal(Mask within, Uints a, Uints b) {
    return within & ~(a == b);
}

FUNCTION Mask at_least(Mask within, Floats a, Floats b) {
    return within & (a >= b);
}

FUNCTION Uints keep(Mask mask, Uints v) {
    return (Uints)mask & v;
}

FUNCTION Uints add_where(Mask mask, Uints sum, Uints v) {
    return sum + keep(mask, v);
}

FUNCTION Uints count_where(Mask mask, Uints count) {
    return count - (Uints)mask;
}

FUNCTION uint32_t bits_of(Mask mask) {
#ifdef X86
    return (uint32_t)X86(movemask_ps)((Floats)mask);
#else
    Mask bits = mask & (Mask){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

#endif

FUNCTION Uints max_signed(Uints a, Uints b) {
#ifdef __AVX2__
    return (Uints)X86(max_epi32)((Native)a, (Native)b);
#else
    return add_where(less(every_lane(), a, b), a, b - a);
#endif
}

FUNCTION Uints min_signed(Uints a, Uints b) {
#ifdef __AVX2__
    return (Uints)X86(min_epi32)((Native)a, (Native)b);
#else
    return add_where(less(every_lane(), b, a), a, b - a);
#endif
}

FUNCTION Floats at_least_zero(Floats v) {
#ifdef X86
    return X86(max_ps)(v, (Floats){0});
#else
    return (Floats)keep(at_least(every_lane(), v, (Floats){0}), (Uints)v);
#endif
}

// ---- Pairs: two signed 16-bit numbers in each lane ----

FUNCTION Uints low_halves(Uints pairs) {
    return (Uints)((Ints)(pairs << 16) >> 16);
}

FUNCTION Uints high_halves(Uints pairs) {
    return (Uints)((Ints)pairs >> 16);
}

// The low halves of one, under the high halves of another.
FUNCTION Uints join_halves(Uints low, Uints high) {
#if defined(__AVX2__) && !defined(__AVX512F__)
    return (Uints)_mm256_blend_epi16((Native)low, (Native)high, 0xAA);
#else
    return (low & 0xffffU) | (high & 0xffff0000U);
#endif
}

FUNCTION Uints dot_pairs(Uints a, Uints b) {
#ifdef X86
    return (Uints)X86(madd_epi16)((Native)a, (Native)b);
#else
    return low_halves(a) * low_halves(b) + high_halves(a) * high_halves(b);
#endif
}

// Half by half, a - b, and 1 less where a_fraction < b_fraction.
FUNCTION Uints subtract_with_borrow(Uints a, Uints a_fraction, Uints b, Uints b_fraction) {
    Ushorts difference = (Ushorts)a - (Ushorts)b;
#ifdef __AVX512F__
    return (Uints)_mm512_mask_sub_epi16(
        (Native)difference, _mm512_cmplt_epi16_mask((Native)a_fraction, (Native)b_fraction),
        (Native)difference, _mm512_set1_epi16(1));
#else
    return (Uints)(difference + (Ushorts)((Shorts)a_fraction < (Shorts)b_fraction));
#endif
}

// ---- Quads: four words of a struct ----

// A vector for each of the four, with a struct in each lane.
typedef struct {
    Uints word[4];
} Quads;

#ifdef X86

// Within each 128 bits.
FUNCTION Quads transpose(Quads rows) {
    Native low[2];
    Native high[2];
    for (size_t i = 0; i < 2; i++) {
        low[i] = X86(unpacklo_epi32)((Native)rows.word[2 * i], (Native)rows.word[2 * i + 1]);
        high[i] = X86(unpackhi_epi32)((Native)rows.word[2 * i], (Native)rows.word[2 * i + 1]);
    }
    return (Quads){{(Uints)X86(unpacklo_epi64)(low[0], low[1]),
                    (Uints)X86(unpackhi_epi64)(low[0], low[1]),
                    (Uints)X86(unpacklo_epi64)(high[0], high[1]),
                    (Uints)X86(unpackhi_epi64)(high[0], high[1])}};
}

#else

FUNCTION Quads transpose(Quads rows) {
    const Uints *r = rows.word;
    return (Quads){{{r[0][0], r[1][0], r[2][0], r[3][0]},
                    {r[0][1], r[1][1], r[2][1], r[3][1]},
                    {r[0][2], r[1][2], r[2][2], r[3][2]},
                    {r[0][3], r[1][3], r[2][3], r[3][3]}}};
}

#endif

#ifdef __AVX2__
FUNCTION __m128i load_quad(const void *array, size_t size, uint32_t index) {
    return _mm_loadu_si128((const void *)((const char *)array + size * index));
}
#endif

// Those at every fourth index. The analyzer cannot follow a list that was stored in vectors.
// NOLINTBEGIN(clang-analyzer-core.CallAndMessage,clang-analyzer-core.UndefinedBinaryOperatorResult)
FUNCTION Uints load_row(const void *array, size_t size, const uint32_t *indices) {
#if defined(__AVX512F__)
    Native row = _mm512_castsi128_si512(load_quad(array, size, indices[0]));
    row = _mm512_inserti32x4(row, load_quad(array, size, indices[4]), 1);
    row = _mm512_inserti32x4(row, load_quad(array, size, indices[8]), 2);
    return (Uints)_mm512_inserti32x4(row, load_quad(array, size, indices[12]), 3);
#elif defined(__AVX2__)
    __m128i first = load_quad(array, size, indices[0]);
    return (Uints)_mm256_set_m128i(load_quad(array, size, indices[4]), first);
#else
    return load_vector((const char *)array + size * indices[0]);
#endif
}
// NOLINTEND(clang-analyzer-core.CallAndMessage,clang-analyzer-core.UndefinedBinaryOperatorResult)

// The first four words of the structs at LANES indices of an array, which are `size` bytes apart.
FUNCTION Quads gather_quads(const void *array, size_t size, const uint32_t *indices) {
    return transpose(
        (Quads){{load_row(array, size, indices), load_row(array, size, indices + 1),
                 load_row(array, size, indices + 2), load_row(array, size, indices + 3)}});
}

FUNCTION void store_row(char *to, size_t stride, Uints row) {
#if defined(__AVX512F__)
    _mm_storeu_si128((void *)to, _mm512_castsi512_si128((Native)row));
    _mm_storeu_si128((void *)(to + stride), _mm512_extracti32x4_epi32((Native)row, 1));
    _mm_storeu_si128((void *)(to + 2 * stride), _mm512_extracti32x4_epi32((Native)row, 2));
    _mm_storeu_si128((void *)(to + 3 * stride), _mm512_extracti32x4_epi32((Native)row, 3));
#elif defined(__AVX2__)
    _mm256_storeu2_m128i((void *)(to + stride), (void *)to, (Native)row);
#else
    (void)stride;
    store_vector(to, row);
#endif
}

// Into the first four words of LANES consecutive structs.
FUNCTION void store_quads(void *array, size_t size, Quads quads) {
    Quads rows = transpose(quads);
    for (size_t i = 0; i < 4; i++) {
        store_row((char *)array + i * size, 4 * size, rows.word[i]);
    }
}

FUNCTION void put_quads(Columns *columns, size_t first_word, size_t i, Quads quads) {
    for (size_t word = 0; word < 4; word++) {
        store_vector(columns->word[first_word + word] + i, quads.word[word]);
    }
}

// ---- Lists ----

// For each byte, the numbers of its set bits.
extern const uint8_t SET_BITS[256][8];

// Lists `first` plus the number of each set bit, and returns where the list then ends. It may write
// 32 entries, however few bits are set.
FUNCTION uint32_t *list_bits(uint32_t *list, uint32_t bits, uint32_t first) {
#if defined(__AVX512F__)
    for (uint32_t at = 0; at < 32; at += 16) {
        __mmask16 half = (__mmask16)(bits >> at);
        Native numbers = (Native)(lane_numbers() + at + first);
        store_vector(list, (Uints)_mm512_mask_compress_epi32(numbers, half, numbers));
        list += __builtin_popcount(half);
    }
#elif defined(__AVX2__)
    for (uint32_t at = 0; at < 32; at += 8) {
        uint32_t byte = bits >> at & 255;
        Native numbers = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)SET_BITS[byte]));
        store_vector(list, (Uints)numbers + (splat(first) + at));
        list += __builtin_popcount(byte);
    }
#else
    for (; bits; bits &= bits - 1) {
        *list++ = first + (uint32_t)__builtin_ctz(bits);
    }
#endif
    return list;
}

// Lists the indices of those of `count` 32-bit words that are not 0, and returns how many there
// are. It reads up to a multiple of 32 words, and may write as many entries.
FUNCTION size_t list_nonzero(uint32_t *list, const void *words, uint32_t count) {
    uint32_t *end = list;
    for (uint32_t first = 0; first < count; first += 32) {
        uint32_t bits = 0;
        for (uint32_t i = 0; i < 32; i += LANES) {
            Mask is_real = less(every_lane(), lane_numbers() + i, splat(count - first));
            Uints some = load_vector((const uint32_t *)words + first + i);
            bits |= bits_of(unequal(is_real, some, splat(0))) << i;
        }
        end = list_bits(end, bits, first);
    }
    return (size_t)(end - list);
}
