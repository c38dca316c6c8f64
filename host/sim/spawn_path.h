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
        uint32_t number; // among all of the scene's
        double volume;
    } segments[MAX_SEGMENTS];
} SpawnTubes;

void spawn_tubes_list(SpawnTubes *tubes, const Scene *scene, uint32_t species);

typedef struct {
    Spot spot;
    Point direction; // of the tube there
    uint32_t place;  // along it, as Motion.flags holds it
} TubeSpot;

// Uniform over the tubes, inside the tank and outside the obstacles.
TubeSpot spawn_tubes_spot(const SpawnTubes *tubes, SceneryRef env, Tank tank, float fish_length,
                          uint32_t id, uint32_t tries);

#endif
