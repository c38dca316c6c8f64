// One species' keys, turned into the constants of its rules. docs/model.md gives the equations.
#ifndef SHOAL_SIM_MODEL_CONSTANTS_H
#define SHOAL_SIM_MODEL_CONSTANTS_H

#include "sim/model/interactions.h"

#include "glsl/model/layout.h"

// Sets `rules` (but for the budget and the shove), `waves`, `swim`, `orient_params`, `predation`
// and `deposits`. `number`, `tank`, `path` and `coarse_levels` must be set.
void constants_derive(Species *species, const Scene *scene);

// Beats a second of the tail of a fish of that species, length and speed.
double species_beat_rate(const SceneSpecies *described, double length, double speed,
                         double time_step);

// The constants of one search, but for its grid.
Relation constants_relation(const Scene *scene, Interaction interaction, double unit);

// What a species of `count` fish needs at any time: its FEATURE_... bits, the bits of its solo and
// neighbor rules, and whether it is deposited in a coarse grid.
uint32_t species_features(const Scene *scene, const SceneSpecies *species, uint32_t count);
uint32_t species_rules(const Scene *scene, const SceneSpecies *species);
bool species_needs_coarse_grid(const Scene *scene, const SceneSpecies *species);

#endif
