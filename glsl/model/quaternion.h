// Unit quaternions, stored x, y, z, w.
#ifndef SHOAL_GLSL_MODEL_QUATERNION_H
#define SHOAL_GLSL_MODEL_QUATERNION_H

#include "arithmetic.h"

FUNCTION float3 vector_part(float4 q) {
    return make3(q.x, q.y, q.z);
}

FUNCTION float4 quaternion(float3 v, float w) {
    return make4(flush(v.x), flush(v.y), flush(v.z), flush(w));
}

// `axis` is a unit vector, and |angle| <= 4.
FUNCTION float4 rotation_about(float3 axis, float angle) {
    precise float half_angle = 0.5f * flush(angle);
    return quaternion(scale3(axis, sine(half_angle)), cosine(half_angle));
}

// `b` first, then `a`.
FUNCTION float4 compose(float4 a, float4 b) {
    float3 u = vector_part(a);
    float3 v = vector_part(b);
    precise float w = a.w * b.w - dot3(u, v);
    return quaternion(add3(add3(scale3(v, a.w), scale3(u, b.w)), cross3(u, v)), w);
}

FUNCTION float3 rotate(float4 q, float3 v) {
    float3 twice = flush3(scale3(cross3(vector_part(q), v), 2.0f));
    return flush3(add3(add3(v, scale3(twice, q.w)), cross3(vector_part(q), twice)));
}

FUNCTION float3 rotate_back(float4 q, float3 v) {
    return rotate(make4(q.x, q.y, q.z, -q.w), v);
}

// For a quaternion that rounding has taken slightly off unit length.
FUNCTION float4 renormalize(float4 q) {
    precise float square = dot3(vector_part(q), vector_part(q)) + q.w * q.w;
    precise float factor = newton_step(square, 1.0f);
    precise float w = q.w * factor;
    return quaternion(scale3(vector_part(q), factor), w);
}

#endif
