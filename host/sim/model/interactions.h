// Who searches for whom, and how far. `kind` is a RELATION_... of glsl/model/layout.h.
#ifndef SHOAL_SIM_MODEL_INTERACTIONS_H
#define SHOAL_SIM_MODEL_INTERACTIONS_H

#include "scene/scene.h"

enum { RELATION_KINDS = 4 };

typedef struct {
    uint32_t seeker, sought; // species
    uint32_t kind;
} Tie;

// In meters as the scene stands, and 0 if there is no such search.
double tie_radius(const Scene *scene, Tie tie);

// The same at its widest, over all time.
double tie_widest(const Scene *scene, Tie tie);

#endif
