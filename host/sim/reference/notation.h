// The notation of docs/model.md in double precision.
#pragma once

#include <math.h>

#define PI 3.14159265358979323846

// ---- Numbers ----

static inline double to_radians(double degrees) {
    return degrees * (PI / 180);
}

static inline double to_degrees(double radians) {
    return radians * (180 / PI);
}

static inline double sign_of(double x) {
    return (x > 0) - (x < 0);
}

static inline double clamp_to(double x, double low, double high) {
    return fmin(fmax(x, low), high);
}

static inline double lerp(double a, double b, double t) {
    return a + (b - a) * t;
}

static inline double eased(double x) {
    double t = clamp_to(x, 0, 1);
    return t * t * (3 - 2 * t);
}

// pow2(x).
static inline double power_of_two_above(double x) {
    int exponent;
    return frexp(x, &exponent) == 0.5 ? x : ldexp(1, exponent);
}

static inline double round_to_single(double x) {
    volatile float single =
        (float)x; // GCC 12 drops the rounding where it vectorizes two such casts
    return (double)single;
}

// ---- Vectors ----

typedef struct {
    double x, y, z;
} Vec;

#define VEC_ZERO ((Vec){0, 0, 0})

static inline Vec vec_from(const double v[3]) {
    return (Vec){v[0], v[1], v[2]};
}

static inline void vec_store(Vec v, double out[3]) {
    out[0] = v.x;
    out[1] = v.y;
    out[2] = v.z;
}

static inline double vec_at(Vec v, int axis) {
    return (const double[3]){v.x, v.y, v.z}[axis];
}

static inline Vec vec_axis(int axis) {
    return (Vec){axis == 0, axis == 1, axis == 2};
}

// Applies `function` to each component.
static inline Vec vec_each(Vec v, double (*function)(double)) {
    return (Vec){function(v.x), function(v.y), function(v.z)};
}

static inline Vec vec_clamp(Vec v, Vec low, Vec high) {
    return (Vec){clamp_to(v.x, low.x, high.x), clamp_to(v.y, low.y, high.y),
                 clamp_to(v.z, low.z, high.z)};
}

static inline Vec vec_add(Vec a, Vec b) {
    return (Vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec vec_sub(Vec a, Vec b) {
    return (Vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec vec_mul(Vec a, Vec b) {
    return (Vec){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline Vec vec_scale(Vec v, double factor) {
    return (Vec){v.x * factor, v.y * factor, v.z * factor};
}

static inline Vec vec_divide(Vec v, double divisor) {
    return (Vec){v.x / divisor, v.y / divisor, v.z / divisor};
}

static inline Vec vec_lerp(Vec a, Vec b, double t) {
    return vec_add(a, vec_scale(vec_sub(b, a), t));
}

static inline double vec_dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec vec_cross(Vec a, Vec b) {
    return (Vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec_length(Vec v) {
    return sqrt(vec_dot(v, v));
}

static inline double vec_largest(Vec v) {
    return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z)));
}

static inline Vec vec_unit(Vec v) {
    double length = vec_length(v);
    return length > 0 ? vec_divide(v, length) : VEC_ZERO;
}

static inline Vec vec_limit(Vec v, double most) {
    return vec_scale(vec_unit(v), fmin(vec_length(v), most));
}

// The part of `v` that is perpendicular to the unit vector `heading`.
static inline Vec vec_across(Vec v, Vec heading) {
    return vec_sub(v, vec_scale(heading, vec_dot(v, heading)));
}

// ---- Quaternions ----

typedef struct {
    Vec v;
    double w;
} Quat;

static inline Quat quat_about(Vec axis, double angle) {
    return (Quat){vec_scale(axis, sin(angle / 2)), cos(angle / 2)};
}

static inline Quat quat_mul(Quat a, Quat b) {
    Vec v = vec_add(vec_add(vec_scale(b.v, a.w), vec_scale(a.v, b.w)), vec_cross(a.v, b.v));
    return (Quat){v, a.w * b.w - vec_dot(a.v, b.v)};
}

static inline Quat quat_conjugate(Quat q) {
    return (Quat){vec_scale(q.v, -1), q.w};
}

static inline Quat quat_unit(Quat q) {
    double length = sqrt(vec_dot(q.v, q.v) + q.w * q.w);
    return (Quat){vec_scale(q.v, 1 / length), q.w / length};
}

static inline Vec body_to_world(Quat q, Vec v) {
    return quat_mul(quat_mul(q, (Quat){v, 0}), quat_conjugate(q)).v;
}

static inline Vec world_to_body(Quat q, Vec v) {
    return body_to_world(quat_conjugate(q), v);
}
