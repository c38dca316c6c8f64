// Who searches for whom, and how far. `kind` is a RELATION_... of glsl/model/layout.h.
#pragma once

#include "scene/scene.h"

#include "glsl/model/layout.h"

enum { RELATION_KINDS = RELATION_HUNTED + 1 };

typedef struct {
    uint32_t seeker, sought; // species
    uint32_t kind;
} Interaction;

// In meters as the scene stands, and 0 if there is no such search.
double interaction_radius(const Scene *scene, Interaction interaction);

// The same at its widest, over all time.
double interaction_widest(const Scene *scene, Interaction interaction);

// The body of the species that is sought.
Capsule interaction_capsule(const Scene *scene, Interaction interaction);
