#version 430 core
// Finds the other species around each fish, and offers it to a hunter.
#include "visit_other.glsl"

struct Found {
    bool hunters; // a constant in each loop below, so that each is compiled with one half of `visit`
    Neighborhood near;
    Offer offer;
};

#define count_of(found) 0

Found visit(Found found, Relation relation, Swimmer fish, Eye eye, NeighborSample other, uint packed_velocity,
            uint slot) {
    if (found.hunters) {
        found.offer = visit_hunter(found.offer, relation, fish, other, slot);
    } else {
        found.near = visit_threat(found.near, relation, fish, eye, other, packed_velocity, slot);
    }
    return found;
}

#include "search/few.glsl"
#include "search/search.glsl"
#include "crowd_list.glsl"
#include "offer.glsl"

void look_for(inout Found found, inout SearchCost cost, Relation relation, Swimmer fish) {
    if (!USES(FEATURE_WATCH_GRIDS) || (USES(FEATURE_WATCH_FEW) && relation.is_few != 0u)) {
        search_few(found, relation, fish);
    } else {
        search(found, cost, relation, fish, item(), true, species.rules.budget);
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
        if (found.near.seen > 0) {
            threats = add_threat(threats, species.tank, relation, fish, found.near, no_carry());
        }
    }
    for (uint i = species.first_hunter; USES(FEATURE_HUNTS) && i < species.relations_end && !is_absent(motion); i++) {
        Found found = Found(true, no_neighbors(), threats.offer);
        look_for(found, cost, relations[i], fish);
        threats.offer = found.offer;
    }
    if (USES(FEATURE_WATCH_GRIDS) && needs_crowd_pass(cost, species.rules.budget)) {
        leave_to_crowd_pass(item() | WATCHES, cost.candidates);
        threats = no_threats();
    }
    end_watch(item(), threats, cost);
    report_cut_loops();
}
