#include "sim/model/interactions.h"

#include "scene/timeline.h"

#include "glsl/model/layout.h"

#include <math.h>

// The keys that a search depends on.
typedef struct {
    const SpeciesSet *list;
    uint32_t member;
    const double *weight; // NULL if there is none
    const double *radii[3];
} Terms;

static Terms terms_of(const Scene *scene, Tie tie) {
    const SceneSpecies *own = &scene->species[tie.seeker];
    const SceneSpecies *other = &scene->species[tie.sought];
    const Terms terms[RELATION_KINDS] = {
        [RELATION_SCHOOL] = {&own->schools_with,
                             tie.sought,
                             NULL,
                             {&own->separation_radius, &own->alignment_radius,
                              &own->cohesion_radius}},
        [RELATION_AVOID] = {&own->avoids, tie.sought, &own->avoid, {&own->avoid_radius}},
        [RELATION_FLEE] = {&own->flees, tie.sought, &own->flee, {&own->flee_radius}},
        [RELATION_HUNTED] = {&other->hunts, tie.seeker, &other->hunt, {&other->hunt_radius}},
    };
    return terms[tie.kind];
}

static double radius_of(const Scene *scene, Tie tie, bool ever) {
    Terms terms = terms_of(scene, tie);
    bool listed = set_has(ever ? scene_union(scene, terms.list) : *terms.list, terms.member);
    if (tie.seeker == tie.sought) {
        listed = tie.kind == RELATION_SCHOOL;
    }
    if (!listed ||
        (terms.weight && (ever ? scene_most(scene, terms.weight) : *terms.weight) == 0)) {
        return 0;
    }
    double radius = 0;
    for (size_t i = 0; i < COUNT_OF(terms.radii) && terms.radii[i]; i++) {
        radius = fmax(radius, ever ? scene_most(scene, terms.radii[i]) : *terms.radii[i]);
    }
    return radius;
}

double tie_radius(const Scene *scene, Tie tie) {
    return radius_of(scene, tie, false);
}

double tie_widest(const Scene *scene, Tie tie) {
    return radius_of(scene, tie, true);
}
