// For the headers here that are both GLSL and C. Unlike the model's, they need not give the same
// bits, so they may divide and call these functions.
#ifndef SHOAL_GLSL_RENDER_PORTABLE_H
#define SHOAL_GLSL_RENDER_PORTABLE_H

#include "../model/arithmetic.h"

#ifdef GL_core_profile
#define sinf sin
#define cosf cos
#define atan2f atan
#define sqrtf sqrt
#define UNSET
#else
#include <math.h>
#define UNSET = {0} // for a struct that is filled in bit by bit
#endif

#endif
