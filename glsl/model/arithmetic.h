// Vectors, roots and angles from add, subtract and multiply alone: the three operations that
// every driver and processor rounds alike.
#ifndef SHOAL_GLSL_MODEL_ARITHMETIC_H
#define SHOAL_GLSL_MODEL_ARITHMETIC_H

#include "portable.h"

#define PI_F 3.14159265f
#define TINY 9.31322575e-10f // 2^-30

// GPUs flush denormals and CPUs do not, so small values are dropped long before they get there.
// This also turns -0 into 0.
FUNCTION float flush(float x) {
    return abs_float(x) < TINY ? 0.0f : x;
}

FUNCTION float clamp_float(float x, float least, float most) {
    return min_float(max_float(x, least), most);
}

FUNCTION int clamp_int(int x, int least, int most) {
    return min_int(max_int(x, least), most);
}

FUNCTION float blend(float from, float to, float share) {
    precise float result = from + (to - from) * share;
    return result;
}

// For |x| under 2^22; halves go to the even. Next to 1.5 * 2^23, floats are whole numbers and their
// bits count them. Two additions are quicker than a conversion, which many devices do slowly.
FUNCTION int nearest_int(float x) {
    precise float shifted = x + 12582912.0f;
    return to_int(float_bits(shifted) - 0x4b400000u);
}

// Rises from 0 to 1 over [0, 1], level at both ends.
FUNCTION float ease(float x) {
    precise float t = flush(clamp_float(x, 0.0f, 1.0f));
    precise float result = t * t * (3.0f - 2.0f * t);
    return result;
}

FUNCTION float newton_step(float x, float guess) {
    precise float result = guess * (1.5f - 0.5f * x * guess * guess);
    return result;
}

// 1 / sqrt(x), at most 5e-6 too low. The first guess, which is within 3.5%, is explained in Lomont,
// "Fast inverse square root" (2003). For x = 0 the result is large but finite, so that 0 times it
// is 0.
FUNCTION float rough_inverse_root(float x) {
    return newton_step(x, newton_step(x, bits_float(0x5f3759dfu - (float_bits(x) >> 1))));
}

FUNCTION float inverse_root(float x) {
    return newton_step(x, rough_inverse_root(x));
}

// For x > 0.
FUNCTION float reciprocal(float x) {
    precise float root = inverse_root(x);
    precise float result = root * root;
    return result;
}

// Taylor series for |x| <= 2. In each series here, the last term is trimmed for those left out.
FUNCTION float sine(float x) {
    precise float s = x * x;
    precise float tail = 2.7557319e-6f + s * (-2.5052108e-8f + s * 1.58e-10f);
    precise float result =
        x + x * (s * (-0.16666667f + s * (8.3333333e-3f + s * (-1.984127e-4f + s * tail))));
    return result;
}

FUNCTION float cosine(float x) {
    precise float s = x * x;
    precise float tail = 2.4801587e-5f + s * (-2.7557319e-7f + s * 2.02e-9f);
    precise float result =
        1.0f + s * (-0.5f + s * (4.1666667e-2f + s * (-1.3888889e-3f + s * tail)));
    return result;
}

// The angle of the point (x, y), from -pi to pi; 0 at the origin.
FUNCTION float angle_of(float x, float y) {
    precise float wide = abs_float(flush(x));
    precise float high = abs_float(flush(y));
    precise float small = min_float(wide, high);
    precise float large = max_float(max_float(wide, high), TINY);

    // Past 22.5 degrees, measure from the diagonal instead, which keeps the series short.
    precise float threshold = 0.41421356f * large;
    bool diagonal = small > threshold;
    precise float rise = diagonal ? small - large : small;
    precise float run = diagonal ? small + large : large;
    precise float ratio = rise * reciprocal(run);
    precise float t = flush(ratio);
    precise float s = t * t;
    precise float tail = 0.11111111f + s * (-0.090909091f + s * 0.067f);
    precise float angle = t + t * (s * (-0.33333333f + s * (0.2f + s * (-0.14285714f + s * tail))));

    angle = diagonal ? angle + 0.78539816f : angle;
    angle = high > wide ? 1.57079633f - angle : angle;
    angle = x <= -TINY ? PI_F - angle : angle;
    return y <= -TINY ? -angle : angle;
}

FUNCTION float3 zero3() {
    return make3(0.0f, 0.0f, 0.0f);
}

FUNCTION bool is_zero3(float3 v) {
    return v.x == 0.0f && v.y == 0.0f && v.z == 0.0f;
}

FUNCTION float3 flush3(float3 v) {
    return make3(flush(v.x), flush(v.y), flush(v.z));
}

FUNCTION float3 to_float3(int3 v) {
    return make3(to_float(v.x), to_float(v.y), to_float(v.z));
}

FUNCTION float3 add3(float3 a, float3 b) {
    precise float3 result = make3(a.x + b.x, a.y + b.y, a.z + b.z);
    return result;
}

FUNCTION float3 subtract3(float3 a, float3 b) {
    precise float3 result = make3(a.x - b.x, a.y - b.y, a.z - b.z);
    return result;
}

FUNCTION float3 multiply3(float3 a, float3 b) {
    precise float3 result = make3(a.x * b.x, a.y * b.y, a.z * b.z);
    return result;
}

FUNCTION float3 scale3(float3 v, float factor) {
    return multiply3(v, make3(factor, factor, factor));
}

// a + b * factor
FUNCTION float3 add_scaled3(float3 a, float3 b, float factor) {
    return add3(a, scale3(b, factor));
}

FUNCTION float dot3(float3 a, float3 b) {
    precise float result = a.x * b.x + a.y * b.y + a.z * b.z;
    return result;
}

// An upper bound on the length that needs no root.
FUNCTION float taxicab_length(float3 v) {
    precise float result = abs_float(v.x) + abs_float(v.y) + abs_float(v.z);
    return result;
}

FUNCTION float3 cross3(float3 a, float3 b) {
    precise float3 result =
        make3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
    return result;
}

// The part of `v` at right angles to the unit vector `axis`.
FUNCTION float3 across3(float3 v, float3 axis) {
    return subtract3(v, scale3(axis, dot3(v, axis)));
}

// A vector as a unit direction and a length. Both are zero for the zero vector.
STRUCT(Polar) {
    float3 direction;
    float size;
};

FUNCTION Polar polar(float3 vector) {
    float3 v = flush3(vector);
    precise float square = dot3(v, v);
    precise float inverse = inverse_root(square);
    precise float size = square * inverse;
    Polar result = {flush3(scale3(v, inverse)), size};
    return result;
}

// `v`, shortened if need be.
FUNCTION float3 limit3(float3 v, float most) {
    Polar whole = polar(v);
    return scale3(whole.direction, min_float(whole.size, most));
}

#endif
