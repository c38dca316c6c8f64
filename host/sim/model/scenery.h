// Goals, homes and obstacles, as the kernels see them during one step.
#ifndef SHOAL_SIM_MODEL_SCENERY_H
#define SHOAL_SIM_MODEL_SCENERY_H

#include "scene/scene.h"

#include "glsl/model/scenery.h"

#include <stddef.h>

// `now` and `next` are the scene at the start and the end of the step. Sets the tank's counts.
void scenery_derive(Scenery *scenery, Tank *tank, const Scene *now, const Scene *next,
                    uint32_t step);

// The FEATURE_... bits that the scene's obstacles need.
uint32_t scenery_obstacle_features(const Scene *scene);

// Whether any goal moves without timed keys.
bool scenery_roams(const Scene *scene);

// The samples of a baked scene's fields, end to end, for free().
float *scenery_samples(const Scene *scene, ShoalError *error);

// The obstacle's rotation, as a quaternion.
float4 obstacle_rotation(const SceneObstacle *obstacle);

// Computes Species.obstacle_stride.
float scenery_obstacle_stride(const Scenery *scenery, Tank tank);

// Fills in the tubes and their segments, and returns how many segments there are.
uint32_t scenery_derive_tubes(Scenery *scenery, Tank tank, const Scene *now);

// Computes Species.tubes.
uint32_t scenery_tubes_of(const Scene *now, uint32_t species);

// From the start of a segment of a path to its end.
static inline Point chord_of(const ScenePath *path, uint32_t index) {
    return point_sub(path->line.points[index + 1], path->line.points[index]);
}

// How much of Slabs is in use.
static inline size_t slabs_bytes(Tank tank) {
    return offsetof(Slabs, masks) + (1 + (tank.obstacle_count + 31) / 32) * sizeof(SlabMasks);
}

#endif
