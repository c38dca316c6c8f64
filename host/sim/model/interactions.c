#include "sim/model/interactions.h"

#include "scene/timeline.h"

#include <math.h>

static const double CLEARANCE_LENGTHS = 0.75; // of the smaller fish

// The keys that a search depends on.
typedef struct {
    const SpeciesSet *list; // NULL if lengths decide
    uint32_t member;
    const double *weight; // NULL if there is none
    const double *radii[3];
} SearchKeys;

static SearchKeys keys_of(const Scene *scene, Interaction interaction) {
    const SceneSpecies *own = &scene->species[interaction.seeker];
    const SceneSpecies *other = &scene->species[interaction.sought];
    const SearchKeys keys[RELATION_KINDS] = {
        [RELATION_SCHOOL] = {&own->schools_with,
                             interaction.sought,
                             NULL,
                             {&own->separation_radius, &own->alignment_radius,
                              &own->cohesion_radius}},
        [RELATION_AVOID] = {&own->avoids, interaction.sought, &own->avoid, {&own->avoid_radius}},
        [RELATION_FLEE] = {&own->flees, interaction.sought, &own->flee, {&own->flee_radius}},
        [RELATION_CAPSULE] = {NULL, 0, &own->dodge, {NULL}},
        [RELATION_HUNTED] = {&other->hunts,
                             interaction.seeker,
                             &other->hunt,
                             {&other->hunt_radius}},
    };
    return keys[interaction.kind];
}

Capsule interaction_capsule(const Scene *scene, Interaction interaction) {
    const SceneSpecies *other = &scene->species[interaction.sought];
    double own = scene->species[interaction.seeker].length;
    double length = other->length * (1 + other->variation);
    double girth = body_girth(other->body) * length;
    return (Capsule){.half_length = (float)(length / 2 - girth),
                     .radius = (float)(girth + CLEARANCE_LENGTHS * own),
                     .ahead = (float)length,
                     .margin = (float)(length / 8 + 2 * own)};
}

static double radius_of(const Scene *scene, Interaction interaction, bool ever) {
    SearchKeys keys = keys_of(scene, interaction);
    bool listed = keys.list
                      ? set_has(ever ? scene_union(scene, keys.list) : *keys.list, keys.member)
                      : species_is_dwarfed(&scene->species[interaction.seeker],
                                           &scene->species[interaction.sought]);
    if (interaction.seeker == interaction.sought) {
        listed = interaction.kind == RELATION_SCHOOL;
    }
    if (!listed || (keys.weight && (ever ? scene_max(scene, keys.weight) : *keys.weight) == 0)) {
        return 0;
    }
    if (interaction.kind == RELATION_CAPSULE) {
        Capsule body = interaction_capsule(scene, interaction);
        return (double)body.ahead + (double)body.radius + (double)body.margin;
    }
    double radius = 0;
    for (size_t i = 0; i < COUNT_OF(keys.radii) && keys.radii[i]; i++) {
        radius = fmax(radius, ever ? scene_max(scene, keys.radii[i]) : *keys.radii[i]);
    }
    return radius;
}

double interaction_radius(const Scene *scene, Interaction interaction) {
    return radius_of(scene, interaction, false);
}

double interaction_widest(const Scene *scene, Interaction interaction) {
    return radius_of(scene, interaction, true);
}
