// The state at step 0.
#ifndef SHOAL_SIM_SPAWN_H
#define SHOAL_SIM_SPAWN_H

#include "sim/state.h"

// Every fish of a baked scene, numbered from 0 in the order of its species.
bool spawn_school(const Scene *scene, State *state, ShoalError *error);

// Whether fish are emitted or start on a path, which no backend does on its own.
bool spawn_needs_host(const Scene *scene);

// How the fish of a species set off. glsl/sim/spawn.comp reads it as five doubles.
typedef struct {
    double heading[3];
    double speed;
    double heading_length; // 0 if each fish draws its own heading
} SpawnCourse;

SpawnCourse spawn_course(const Scene *scene, Tank tank, const SceneSpecies *species);

// For a species that has a fish with no free spot.
bool spawn_reject(const SceneSpecies *species, ShoalError *error);

// At which a fish of average pace starts. It is too slow to ask for each fish.
double spawn_speed(const SceneSpecies *species);

// That speed at the fish's own pace, along a seeded heading, or along `heading` unless that is
// NULL.
float3 spawn_velocity(const Scene *scene, Tank tank, const Fish *fish, double speed,
                      const double *heading);

// Whether a species is driven and stays where it is in the first step. It then starts at rest, but
// faces as if it swam.
bool spawn_rests(const Scene *scene, const SceneSpecies *species);

// Upright, with the nose along the velocity and the tail at a seeded point of its beat.
Body spawn_body(Tank tank, Motion motion);

#endif
