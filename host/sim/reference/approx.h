// Numbers and vectors with a bound on their error in single precision. This is the running error
// analysis of Higham, "Accuracy and stability of numerical algorithms" (2002).
//
// Each operation gives the double-precision result, and a *slack*: what its arguments' slack can
// do to that result, plus the operation's own rounding. The slack never changes a value. It only
// tells `verify` how much to tolerate, so that a well-conditioned step is held to a few millionths
// and a sum that all but cancels is not.
#pragma once

#include "sim/reference/notation.h"

#include <stdbool.h>

// Relative. One operation of docs/model.md, such as unit(v), is up to eight roundings of 2^-24.
#define ROUNDING 0x1p-21
#define FLUSH 0x1p-29   // what dropping components under 2^-30 can take from a vector
#define ANY_DIRECTION 2 // the slack of a unit vector about which nothing is known

// ---- Numbers ----

typedef struct {
    double value, slack;
} Approx;

static inline Approx approx_within(double value, double slack) {
    return (Approx){value, slack + ROUNDING * fabs(value)};
}

static inline Approx approx(double value) {
    return approx_within(value, 0);
}

// 0 in any precision.
static inline bool approx_is_nothing(Approx a) {
    return a.value == 0 && a.slack == 0;
}

// Adding nothing rounds nothing, so a rule that is idle costs no accuracy.
static inline Approx approx_add(Approx a, Approx b) {
    return approx_is_nothing(b) ? a : approx_within(a.value + b.value, a.slack + b.slack);
}

static inline Approx approx_sub(Approx a, Approx b) {
    return approx_within(a.value - b.value, a.slack + b.slack);
}

static inline double product_slack(double a, double a_slack, double b, double b_slack) {
    return fabs(a) * b_slack + fabs(b) * a_slack + a_slack * b_slack;
}

static inline Approx approx_mul(Approx a, Approx b) {
    return approx_within(a.value * b.value, product_slack(a.value, a.slack, b.value, b.slack));
}

static inline Approx approx_scale(Approx a, double factor) {
    return approx_within(a.value * factor, a.slack * fabs(factor));
}

// 1 / a, for an `a` that is well clear of 0.
static inline Approx approx_inverse(Approx a) {
    return approx_within(1 / a.value, a.slack / (fabs(a.value) * fmax(fabs(a.value) - a.slack, 0)));
}

// base + factor * a.
static inline Approx approx_line(double base, double factor, Approx a) {
    Approx part = approx_scale(a, factor);
    return approx_within(base + part.value, part.slack);
}

// Far beyond a limit, no slack is left.
static inline Approx approx_clamp(Approx a, double low, double high) {
    double value = clamp_to(a.value, low, high);
    return (Approx){value, fmax(clamp_to(a.value + a.slack, low, high) - value,
                                value - clamp_to(a.value - a.slack, low, high))};
}

static inline Approx approx_sat(Approx a) {
    return approx_clamp(a, 0, 1);
}

// max(a, 0).
static inline Approx approx_positive(Approx a) {
    return approx_clamp(a, 0, HUGE_VAL);
}

static inline Approx approx_min(Approx a, Approx b) {
    return (Approx){fmin(a.value, b.value), fmax(a.slack, b.slack)};
}

static inline Approx approx_max(Approx a, Approx b) {
    return (Approx){fmax(a.value, b.value), fmax(a.slack, b.slack)};
}

// Whether single precision may find `a` on the other side of `threshold`.
static inline bool approx_near(Approx a, double threshold) {
    return fabs(a.value - threshold) < a.slack + ROUNDING * fabs(threshold);
}

// ---- Vectors: the slack is a distance ----

typedef struct {
    Vec value;
    double slack;
} ApproxVec;

#define AVEC_ZERO ((ApproxVec){{0, 0, 0}, 0})

static inline ApproxVec avec_within(Vec value, double slack) {
    return (ApproxVec){value, slack + ROUNDING * vec_length(value)};
}

static inline ApproxVec avec(Vec value) {
    return avec_within(value, 0);
}

static inline ApproxVec avec_add(ApproxVec a, ApproxVec b) {
    if (b.slack == 0 && vec_largest(b.value) == 0) {
        return a;
    }
    return avec_within(vec_add(a.value, b.value), a.slack + b.slack);
}

static inline ApproxVec avec_sub(ApproxVec a, ApproxVec b) {
    return avec_add(a, (ApproxVec){vec_scale(b.value, -1), b.slack});
}

static inline ApproxVec avec_scale(ApproxVec v, double factor) {
    return avec_within(vec_scale(v.value, factor), v.slack * fabs(factor));
}

static inline ApproxVec avec_times(ApproxVec v, Approx factor) {
    return avec_within(vec_scale(v.value, factor.value),
                       product_slack(vec_length(v.value), v.slack, factor.value, factor.slack));
}

// By components.
static inline ApproxVec avec_mul(ApproxVec v, Vec factors) {
    return avec_within(vec_mul(v.value, factors), v.slack * vec_largest(factors));
}

// Terms may cancel, so the rounding is that of the terms.
static inline double avec_product_slack(ApproxVec a, ApproxVec b) {
    double a_length = vec_length(a.value);
    double b_length = vec_length(b.value);
    return product_slack(a_length, a.slack, b_length, b.slack) + ROUNDING * a_length * b_length;
}

static inline Approx avec_dot(ApproxVec a, ApproxVec b) {
    return (Approx){vec_dot(a.value, b.value), avec_product_slack(a, b)};
}

static inline ApproxVec avec_cross(ApproxVec a, ApproxVec b) {
    return (ApproxVec){vec_cross(a.value, b.value), avec_product_slack(a, b)};
}

static inline Approx avec_length(ApproxVec v) {
    return approx_within(vec_length(v.value), v.slack);
}

static inline ApproxVec avec_unit(ApproxVec v) {
    double length = vec_length(v.value);
    if (length == 0 && v.slack == 0) {
        return AVEC_ZERO;
    }
    double slack = v.slack + FLUSH;
    return avec_within(vec_unit(v.value),
                       length > 2 * slack ? slack / (length - slack) : ANY_DIRECTION);
}

static inline ApproxVec avec_limit(ApproxVec v, double most) {
    double shortest = vec_length(v.value) - v.slack;
    return avec_within(vec_limit(v.value, most), v.slack * most / fmax(shortest, most));
}

static inline ApproxVec avec_across(ApproxVec v, ApproxVec heading) {
    return (ApproxVec){vec_across(v.value, heading.value),
                       v.slack + vec_length(v.value) * (2 * heading.slack + ROUNDING)};
}

// The quaternion is rounded too.
static inline ApproxVec avec_turn(Quat q, ApproxVec v) {
    return avec_within(body_to_world(q, v.value), v.slack + ROUNDING * vec_length(v.value));
}

static inline ApproxVec avec_turn_back(Quat q, ApproxVec v) {
    return avec_turn(quat_conjugate(q), v);
}
