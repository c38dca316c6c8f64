#version 430 core
// Finds the other species around each fish, and offers it to a hunter.
#include "fetch.glsl"
#include "fetch_body.glsl"
#include "species.glsl"
#include "../model/watch.h"

layout(std430, binding = 5) readonly buffer Behaviors { BehaviorState behaviors[]; };
layout(std430, binding = 6) buffer HuntTargets { HuntTarget hunt_targets[]; };
layout(std430, binding = 7) writeonly buffer Alerts { Alert alerts[]; };

struct Found {
    bool hunters; // a constant in each loop below, so that each is compiled with one half of `visit`
    Neighborhood near;
    Offer offer;
};

#define count_of(found) 0

Found visit(Found found, Relation relation, Swimmer fish, Eye eye, NeighborSample other, uint packed_velocity,
           uint slot, int counts) {
    if (USES(FEATURE_DODGE) && !found.hunters && relation.kind == RELATION_DODGE) {
        if (counts != 0) {
            found.near = accumulate_body(found.near, species.tank, relation, fish, other, packed_velocity,
                                         body_at(source_of(slot)).orientation);
        }
    } else if (!found.hunters) {
        found.near = accumulate(found.near, relation.senses, eye, other, packed_velocity, counts);
    } else if (counts != 0) {
        uint from = source_of(slot);
        found.offer = consider_hunter(found.offer, relation, fish.id, other, motion_at(from).id, behaviors[from], from);
    }
    return found;
}

#include "search/walk.glsl"

void look_for(inout Found found, inout SearchCost cost, Relation relation, Swimmer fish) {
    if (USES(FEATURE_WATCH_GRIDS) && relation.is_few == 0u) {
        search(found, cost, relation, fish, item(), true);
    } else {
        search_few(found, cost, relation, fish);
    }
}

void main() {
    if (is_past_end()) {
        return;
    }
    Motion motion = motion_at(source_of(item()));
    Swimmer fish = swimmer_from(species.tank, species.swim, motion, step_number);
    Threats threats = no_threats();
    SearchCost cost = no_cost();
    for (uint i = species.first_watched; i < species.first_hunter && !is_absent(motion); i++) {
        Relation relation = relations[i];
        Found found = Found(false, no_neighbors(), no_offer());
        look_for(found, cost, relation, fish);
        threats = add_threat(threats, species.tank, relation, fish, found.near, no_carry());
    }
    for (uint i = species.first_hunter; USES(FEATURE_HUNTS) && i < species.relations_end && !is_absent(motion); i++) {
        Found found = Found(true, no_neighbors(), threats.offer);
        look_for(found, cost, relations[i], fish);
        threats.offer = found.offer;
    }
    if (threats.offer.claim != NO_CLAIM) {
        atomicMin(hunt_targets[threats.offer.hunt_target].claim, threats.offer.claim);
    }
    alerts[item()] = watch(species.rules, threats, cost);
}
