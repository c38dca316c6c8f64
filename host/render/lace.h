// A picture of a sea fan's branches.
#ifndef SHOAL_RENDER_LACE_H
#define SHOAL_RENDER_LACE_H

#include "base/error.h"

// The root is in the middle of the first row. Twigs reach so many texels from it, and so many
// radians each way.
enum { LACE_WIDTH = 512, LACE_HEIGHT = 300 };
#define LACE_ANGLE 1.0F

// For each texel, the share that is covered, and the share that a thick rib covers. Free it.
float *lace_create(ShoalError *error);

#endif
