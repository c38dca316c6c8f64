#version 430 core
// Finds the other species around each fish, and offers it to a hunter.
#include "fetch.glsl"
#include "species.glsl"
#include "../model/watch.h"

layout(std430, binding = 5) readonly buffer Minds { Mind minds[]; };
layout(std430, binding = 6) buffer Quarries { Quarry quarries[]; };
layout(std430, binding = 7) writeonly buffer Alerts { Alert alerts[]; };

struct Found {
    bool hunters; // a constant in each loop below, so that each is compiled with one half of `meet`
    Neighborhood near;
    Offer offer;
};

Found meet(Found found, Relation relation, Swimmer fish, Eye eye, Glimpse other, uint bearing,
           uint slot, int counts) {
    if (!found.hunters) {
        found.near = notice(found.near, relation.senses, eye, other, bearing, counts);
    } else if (counts != 0) {
        uint from = source_of(slot);
        found.offer = consider_hunter(found.offer, relation, fish.id, other, motion_at(from).id, minds[from], from);
    }
    return found;
}

#include "search/walk.glsl"

void look_for(inout Found found, inout Effort effort, Relation relation, Swimmer fish) {
    if (USES(FEATURE_WATCH_GRIDS)) {
        search(found, effort, relation, fish, item(), true);
    } else {
        search_few(found, effort, relation, fish);
    }
}

void main() {
    if (is_surplus()) {
        return;
    }
    Motion motion = motion_at(source_of(item()));
    Swimmer fish = swimmer_from(species.tank, species.build, motion, step_number);
    Vigil vigil = no_vigil();
    Effort effort = Effort(0u, 0u);
    for (uint i = species.first_watched; i < species.first_hunter && !is_absent(motion); i++) {
        Relation relation = relations[i];
        Found found = Found(false, no_neighbors(), no_offer());
        look_for(found, effort, relation, fish);
        vigil = add_sighting(vigil, species.tank, relation, fish, found.near);
    }
    for (uint i = species.first_hunter; USES(FEATURE_HUNTS) && i < species.relations_end && !is_absent(motion); i++) {
        Found found = Found(true, no_neighbors(), vigil.offer);
        look_for(found, effort, relations[i], fish);
        vigil.offer = found.offer;
    }
    if (vigil.offer.claim != NO_CLAIM) {
        atomicMin(quarries[vigil.offer.quarry].claim, vigil.offer.claim);
    }
    alerts[item()] = watch(species.rules, vigil, effort);
}
