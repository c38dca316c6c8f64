// The subset of GLSL that also compiles as C. The headers beside this one are written in it, so
// the gpu and cpu backends run the same source and give the same bits. Its rules:
//
// - No swizzles, constructors, vector operators or `out` parameters: return a struct.
// - Float literals carry their `f`. The only float arithmetic is +, - and *.
// - That arithmetic may appear only in an assignment to a `precise` local, never in an argument, a
//   condition or a return, where a driver would be free to fuse or reorder it.
// - Write x + x * y, never x * (1 + y), which NVIDIA's compiler fuses in spite of `precise`.
// - `multiply_add` may round once or twice, so it is only for where that cannot change a result.
// - Nothing depends on the sign of a zero, and nothing comes near a denormal: see `flush`.
//
// scripts/check-shaders checks the compiled shaders against the second, third and fourth rules.
#ifndef SHOAL_GLSL_MODEL_PORTABLE_H
#define SHOAL_GLSL_MODEL_PORTABLE_H

#ifdef GL_core_profile

#define FUNCTION
#define STRUCT(name) struct name
#define ASSERT_SIZE(name, bytes)
#define ALIGNED

#define float3 vec3
#define float4 vec4
#define int3 ivec3

#define make3(x, y, z) vec3(x, y, z)
#define make4(x, y, z, w) vec4(x, y, z, w)
#define make_int3(x, y, z) ivec3(x, y, z)

#define to_float(x) float(x)
#define to_int(x) int(x)
#define to_uint(x) uint(x)
#define float_bits(x) floatBitsToUint(x)
#define bits_float(x) uintBitsToFloat(x)

#define min_float(a, b) min(a, b)
#define max_float(a, b) max(a, b)
#define abs_float(x) abs(x)
#define min_int(a, b) min(a, b)
#define max_int(a, b) max(a, b)
#define min_uint(a, b) min(a, b)

#define saturate(x) clamp(x, 0.0f, 1.0f)
#define lowest_bit(x) findLSB(x)
#define signed_field(bits, first, count) bitfieldExtract(int(bits), first, count)

float multiply_add(float a, float b, float c) {
    return fma(a, b, c);
}

uint multiply_high(uint a, uint b) {
    uint high, low;
    umulExtended(a, b, high, low);
    return high;
}

#else

#include <stdbool.h>
#include <stdint.h>

// Inlined, the structs passed by value dissolve into registers, as they do in a shader.
#if defined(__clang__) && defined(__x86_64__) && !defined(_WIN32)
// The System V ABI passes two floats as one vector. Clang keeps that after inlining, and then
// cannot vectorize a loop across fish.
#define CONVENTION __attribute__((ms_abi))
#else
#define CONVENTION
#endif
#define FUNCTION static inline CONVENTION __attribute__((always_inline, unused))
#define STRUCT(name)                                                                               \
    typedef struct name name;                                                                      \
    struct name
#define ASSERT_SIZE(name, bytes) _Static_assert(sizeof(name) == (bytes), "layout of " #name);
#define ALIGNED _Alignas(16)
#define precise

typedef uint32_t uint;
typedef struct {
    float x, y, z;
} float3;
typedef struct {
    float x, y, z, w;
} float4;
typedef struct {
    int x, y, z;
} int3;

#define make3(x, y, z) ((float3){x, y, z})
#define make4(x, y, z, w) ((float4){x, y, z, w})
#define make_int3(x, y, z) ((int3){x, y, z})

#define to_float(x) ((float)(x))
#define to_int(x) ((int)(x))
#define to_uint(x) ((uint)(x))

typedef union {
    float value;
    uint bits;
} FloatBits;

#define float_bits(x) (((FloatBits){.value = (x)}).bits)
#define bits_float(x) (((FloatBits){.bits = (x)}).value)
#define abs_float(x) __builtin_fabsf(x)
#define lowest_bit(x) __builtin_ctz(x)

FUNCTION float min_float(float a, float b) {
    return a < b ? a : b;
}

FUNCTION float max_float(float a, float b) {
    return a > b ? a : b;
}

FUNCTION float saturate(float x) {
    return min_float(max_float(x, 0.0f), 1.0f);
}

FUNCTION int min_int(int a, int b) {
    return a < b ? a : b;
}

FUNCTION int max_int(int a, int b) {
    return a > b ? a : b;
}

FUNCTION uint min_uint(uint a, uint b) {
    return a < b ? a : b;
}

FUNCTION int signed_field(uint bits, int first, int count) {
    return (int)(bits << (32 - first - count)) >> (32 - count);
}

FUNCTION float multiply_add(float a, float b, float c) {
    return a * b + c;
}

FUNCTION uint multiply_high(uint a, uint b) {
    return (uint)((uint64_t)a * b >> 32);
}

#endif
#endif
