// One species' keys, turned into the constants of its rules. docs/model.md gives the equations.
#ifndef SHOAL_SIM_MODEL_CONSTANTS_H
#define SHOAL_SIM_MODEL_CONSTANTS_H

#include "sim/model/interactions.h"

#include "glsl/model/layout.h"

// Sets `rules` (but for the budget), `swim`, `orient_params` and `predation`. `tank` and `path`
// must be set.
void constants_derive(Species *species, const SceneSpecies *described, double time_step);

// Beats a second of the tail of a fish of that species, length and speed.
double species_beat_rate(const SceneSpecies *described, double length, double speed,
                         double time_step);

// How a fish measures those that it searches for.
Relation constants_relation(const Scene *scene, Interaction interaction, double unit);

#endif
