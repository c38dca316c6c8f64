// The same scene with more fish or fewer, at the same density.
#ifndef SHOAL_SCENE_SCALE_H
#define SHOAL_SCENE_SCALE_H

#include "scene/scene.h"

// A new scene with `count` fish in all, which needs scene_bake. It takes `scene`, and frees it.
// `where` is where the count was asked for.
Scene *scene_scaled(Scene *scene, uint32_t count, Location where, ShoalError *error);

// The fewest that it can have: every driven fish, and one of each other species.
uint32_t scene_fewest_fish(const Scene *scene);

#endif
