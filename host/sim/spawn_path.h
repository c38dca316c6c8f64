// Where fish start on paths with `spawn = on`.
#ifndef SHOAL_SIM_SPAWN_PATH_H
#define SHOAL_SIM_SPAWN_PATH_H

#include "scene/scene.h"

#include "glsl/model/spawn.h"

// The segments of a species' paths, each with the volume of all tubes up to its end.
typedef struct {
    uint32_t count; // 0 if it starts on no path
    struct {
        const ScenePath *path;
        const Point *from;
        double volume;
    } segments[MAX_SEGMENTS];
} SpawnTubes;

void spawn_tubes_list(SpawnTubes *tubes, const Scene *scene, uint32_t species);

// Uniform over the tubes, inside the tank and outside the obstacles. Gives the tube's direction.
Spot spawn_tubes_spot(const SpawnTubes *tubes, SceneryRef env, Tank tank, float fish_length,
                      uint32_t id, uint32_t tries, Point *direction);

#endif
