#version 430 core
// Finds each fish's schoolmates, and how they make it steer. Fish are taken in bucket order, so
// adjacent invocations read the same records.
#include "fetch.glsl"
#include "../model/school.h"
#include "species.glsl"

#define Found Neighborhood

Found meet(Found near, Relation relation, Swimmer fish, Eye eye, Glimpse other, uint bearing,
           uint slot, int counts) {
    return uses_zones(species) ? notice_zone(near, relation.senses, eye, other, bearing, counts)
                               : notice(near, relation.senses, eye, other, bearing, counts);
}

#include "search/walk.glsl"

#define LIST_BINDING 5
#include "list_read.glsl"

layout(std430, binding = 7) writeonly buffer Steerings { Steering steerings[]; };

void main() {
    if (is_surplus() || (USES(FEATURE_INTERVAL) && is_beyond_list())) {
        return;
    }
    uint slot = USES(FEATURE_INTERVAL) ? listed[item()] : item();
    Motion motion = motion_at(source_of(slot));
    if (is_absent(motion)) {
        return;
    }
    Swimmer fish = swimmer_from(species.tank, species.build, motion, step_number);
    Company company = no_company();
    Effort effort = Effort(0u, 0u);
    for (uint i = species.first_mate; !USES(FEATURE_MATES) || i < species.first_watched; i++) {
        Relation relation = USES(FEATURE_MATES) ? relations[i] : species.own;
        search(company.near, effort, relation, fish, slot, USES(FEATURE_FOLDS));
        company = end_search(company, relation);
        if (!USES(FEATURE_MATES)) {
            break; // which no compiler mistakes for a loop
        }
    }
    steerings[slot] = school(species, fish, company, effort);
}
