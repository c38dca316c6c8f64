// The constants of a run: a scene turned into what the kernels need. See docs/model.md.
#ifndef SHOAL_SIM_MODEL_H
#define SHOAL_SIM_MODEL_H

#include "sim/state.h"

// Slots are places in a backend's arrays. Species follow one another there, in the scene's order.
typedef struct {
    uint32_t first, count;
} Slots;

typedef struct {
    uint32_t species_count;
    uint32_t fish_count;
    uint32_t bucket_count; // over all species
    bool folds;            // whether any grid has an axis with GridAxis.fold
    Slots slots[MAX_SPECIES];
    Species species[MAX_SPECIES];
} Model;

// `state` supplies the number of fish of each species.
void model_derive(Model *model, const Scene *scene, const State *state);

Tank model_tank(const Scene *scene);

#endif
