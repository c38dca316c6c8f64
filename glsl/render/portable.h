// For the headers here that are both GLSL and C. Unlike the model's, they need not give the same
// bits, so they may divide and call these functions.
#ifndef SHOAL_GLSL_RENDER_PORTABLE_H
#define SHOAL_GLSL_RENDER_PORTABLE_H

#include "../model/arithmetic.h"

#ifdef GL_core_profile
#define sin_float sin
#define cos_float cos
#define atan2f atan
#define sqrtf sqrt
#define UNSET
#else
#include <math.h>
#define UNSET = {0} // for a struct that is filled in bit by bit

// In floats, C libraries differ in the last bit, and so would an export from system to system.
static inline float sin_float(float angle) {
    return (float)sin((double)angle);
}

static inline float cos_float(float angle) {
    return (float)cos((double)angle);
}

static inline float asin_float(float sine) {
    return (float)asin((double)sine);
}

static inline float pow_float(float base, float exponent) {
    return (float)pow((double)base, (double)exponent);
}
#endif

#endif
