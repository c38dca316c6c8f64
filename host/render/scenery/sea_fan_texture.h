// A picture of a sea fan's branches.
#ifndef SHOAL_RENDER_SCENERY_SEA_FAN_TEXTURE_H
#define SHOAL_RENDER_SCENERY_SEA_FAN_TEXTURE_H

#include "base/error.h"

// The root is in the middle of the first row. Twigs reach so many texels from it, and so many
// radians each way.
enum { SEA_FAN_WIDTH = 512, SEA_FAN_HEIGHT = 300 };
#define SEA_FAN_ANGLE 1.0F

// For each texel, the share that is covered, and the share that a thick rib covers. Free it.
float *sea_fan_texels(ShoalError *error);

#endif
