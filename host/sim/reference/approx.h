// Numbers and vectors that know how far single precision may stray from them.
//
// Each operation gives the double-precision result, and a *slack*: what its arguments' slack can
// do to that result, plus the operation's own rounding. The slack never changes a value. It only
// tells `verify` how much to tolerate, so that a well-conditioned step is held to a few millionths
// and a sum that all but cancels is not.
#ifndef SHOAL_SIM_REFERENCE_APPROX_H
#define SHOAL_SIM_REFERENCE_APPROX_H

#include "sim/reference/notation.h"

#include <stdbool.h>

// Relative. One operation of docs/model.md, such as unit(v), is up to eight roundings of 2^-24.
#define ROUNDING 0x1p-21
#define FLUSH 0x1p-29   // what dropping components under 2^-30 can take from a vector
#define ANY_DIRECTION 2 // the slack of a unit vector about which nothing is known

// ---- Numbers ----

typedef struct {
    double value, slack;
} Rough;

static inline Rough rough_within(double value, double slack) {
    return (Rough){value, slack + ROUNDING * fabs(value)};
}

static inline Rough rough(double value) {
    return rough_within(value, 0);
}

// 0 in any precision.
static inline bool rough_is_nothing(Rough a) {
    return a.value == 0 && a.slack == 0;
}

// Adding nothing rounds nothing, so a rule that is idle costs no accuracy.
static inline Rough rough_add(Rough a, Rough b) {
    return rough_is_nothing(b) ? a : rough_within(a.value + b.value, a.slack + b.slack);
}

static inline Rough rough_sub(Rough a, Rough b) {
    return rough_within(a.value - b.value, a.slack + b.slack);
}

static inline double product_slack(double a, double a_slack, double b, double b_slack) {
    return fabs(a) * b_slack + fabs(b) * a_slack + a_slack * b_slack;
}

static inline Rough rough_mul(Rough a, Rough b) {
    return rough_within(a.value * b.value, product_slack(a.value, a.slack, b.value, b.slack));
}

static inline Rough rough_scale(Rough a, double factor) {
    return rough_within(a.value * factor, a.slack * fabs(factor));
}

// base + factor * a.
static inline Rough rough_line(double base, double factor, Rough a) {
    Rough part = rough_scale(a, factor);
    return rough_within(base + part.value, part.slack);
}

// Far beyond a limit, no slack is left.
static inline Rough rough_clamp(Rough a, double low, double high) {
    double value = clamp_to(a.value, low, high);
    return (Rough){value, fmax(clamp_to(a.value + a.slack, low, high) - value,
                               value - clamp_to(a.value - a.slack, low, high))};
}

static inline Rough rough_sat(Rough a) {
    return rough_clamp(a, 0, 1);
}

// max(a, 0).
static inline Rough rough_positive(Rough a) {
    return rough_clamp(a, 0, HUGE_VAL);
}

static inline Rough rough_min(Rough a, Rough b) {
    return (Rough){fmin(a.value, b.value), fmax(a.slack, b.slack)};
}

static inline Rough rough_max(Rough a, Rough b) {
    return (Rough){fmax(a.value, b.value), fmax(a.slack, b.slack)};
}

// Whether single precision may find `a` on the other side of `threshold`.
static inline bool rough_near(Rough a, double threshold) {
    return fabs(a.value - threshold) < a.slack + ROUNDING * fabs(threshold);
}

// ---- Vectors: the slack is a distance ----

typedef struct {
    Vec value;
    double slack;
} RoughVec;

#define RVEC_ZERO ((RoughVec){{0, 0, 0}, 0})

static inline RoughVec rvec_within(Vec value, double slack) {
    return (RoughVec){value, slack + ROUNDING * vec_length(value)};
}

static inline RoughVec rvec(Vec value) {
    return rvec_within(value, 0);
}

static inline RoughVec rvec_add(RoughVec a, RoughVec b) {
    if (b.slack == 0 && vec_largest(b.value) == 0) {
        return a;
    }
    return rvec_within(vec_add(a.value, b.value), a.slack + b.slack);
}

static inline RoughVec rvec_sub(RoughVec a, RoughVec b) {
    return rvec_add(a, (RoughVec){vec_scale(b.value, -1), b.slack});
}

static inline RoughVec rvec_scale(RoughVec v, double factor) {
    return rvec_within(vec_scale(v.value, factor), v.slack * fabs(factor));
}

static inline RoughVec rvec_times(RoughVec v, Rough factor) {
    return rvec_within(vec_scale(v.value, factor.value),
                       product_slack(vec_length(v.value), v.slack, factor.value, factor.slack));
}

// By components.
static inline RoughVec rvec_mul(RoughVec v, Vec factors) {
    return rvec_within(vec_mul(v.value, factors), v.slack * vec_largest(factors));
}

// Terms may cancel, so the rounding is that of the terms.
static inline double rvec_product_slack(RoughVec a, RoughVec b) {
    double a_length = vec_length(a.value);
    double b_length = vec_length(b.value);
    return product_slack(a_length, a.slack, b_length, b.slack) + ROUNDING * a_length * b_length;
}

static inline Rough rvec_dot(RoughVec a, RoughVec b) {
    return (Rough){vec_dot(a.value, b.value), rvec_product_slack(a, b)};
}

static inline RoughVec rvec_cross(RoughVec a, RoughVec b) {
    return (RoughVec){vec_cross(a.value, b.value), rvec_product_slack(a, b)};
}

static inline Rough rvec_length(RoughVec v) {
    return rough_within(vec_length(v.value), v.slack);
}

static inline RoughVec rvec_unit(RoughVec v) {
    double length = vec_length(v.value);
    if (length == 0 && v.slack == 0) {
        return RVEC_ZERO;
    }
    double slack = v.slack + FLUSH;
    return rvec_within(vec_unit(v.value),
                       length > 2 * slack ? slack / (length - slack) : ANY_DIRECTION);
}

static inline RoughVec rvec_limit(RoughVec v, double most) {
    double shortest = vec_length(v.value) - v.slack;
    return rvec_within(vec_limit(v.value, most), v.slack * most / fmax(shortest, most));
}

static inline RoughVec rvec_across(RoughVec v, RoughVec heading) {
    return (RoughVec){vec_across(v.value, heading.value),
                      v.slack + vec_length(v.value) * (2 * heading.slack + ROUNDING)};
}

// The quaternion is rounded too.
static inline RoughVec rvec_turn(Quat q, RoughVec v) {
    return rvec_within(body_to_world(q, v.value), v.slack + ROUNDING * vec_length(v.value));
}

static inline RoughVec rvec_turn_back(Quat q, RoughVec v) {
    return rvec_turn(quat_conjugate(q), v);
}

#endif
