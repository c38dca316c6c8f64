// How the shared code reaches the scenery: through pointers in C, and a storage block in a shader.
#ifndef SHOAL_GLSL_MODEL_SCENERY_H
#define SHOAL_GLSL_MODEL_SCENERY_H

#include "layout.h"

// clang-format off
#ifdef GL_core_profile

layout(std430, binding = 7) readonly buffer SeaBlock { Scenery scenery; float samples[]; };

#define Sea int
#define THE_SEA 0
#define sea_attractor(sea, i) scenery.attractors[i]
#define sea_obstacle(sea, i) scenery.obstacles[i]
#define sea_sample(sea, i) samples[i]

#else

typedef struct {
    const Scenery *scenery;
    const float *samples; // every field's, end to end
} Sea;

#define sea_attractor(sea, i) (sea).scenery->attractors[i]
#define sea_obstacle(sea, i) (sea).scenery->obstacles[i]
#define sea_sample(sea, i) (sea).samples[(int)(i)] // vectors gather by signed indices

#endif
// clang-format on
#endif
