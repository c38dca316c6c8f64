#version 430 core
// Takes one fish through the functions of the step, and keeps what each of them returns.
#include "../sim/fetch.glsl"
#include "../sim/fetch_body.glsl"
#include "layout.h"
#include "../model/move.h"
#include "../sim/species.glsl"

layout(location = 2) uniform uint species_count; // of fish

layout(std430, binding = 4) readonly buffer Minds { Mind minds[]; };
layout(std430, binding = 5) readonly buffer Quarries { Quarry quarries[]; };
layout(std430, binding = 6) buffer Insights { Insight insights[]; };

#define Found Neighborhood

Found meet(Found near, Relation relation, Swimmer fish, Eye eye, Glimpse other, uint bearing, uint slot,
           int counts) {
    bool schools = relation.kind == RELATION_SCHOOL;
    if (counts != 0 && schools && near.seen < MOST_LISTED && in_view(eye, other)) {
        precise float tick = species.tank.unit * float(1 << relation.senses.shift);
        insights[item()].neighbors[near.seen] = vec4(scale3(vec3(other.offset), tick), 0.0);
    }
    return schools && uses_zones(species) ? notice_zone(near, relation.senses, eye, other, bearing, counts)
                                          : notice(near, relation.senses, eye, other, bearing, counts);
}

#include "../sim/search/walk.glsl"

void tell(int rule, vec3 force) {
    insights[item()].forces[rule] = vec4(force, 0.0);
}

Steering explain_school(Swimmer fish, uint slot) {
    Company company = no_company();
    Effort effort = Effort(0u, 0u);
    for (uint i = species.first_mate; i < species.first_watched; i++) {
        search(company.near, effort, relations[i], fish, slot, true);
        company = end_search(company, relations[i]);
    }
    Steering steering = school(species, fish, company, effort);
    bool zoned = uses_zones(species);
    tell(FORCE_SEPARATION, zoned ? zero3() : separation(species, fish, company.near));
    tell(FORCE_ALIGNMENT, zoned ? zero3() : alignment(species, fish, company));
    tell(FORCE_COHESION, zoned ? zero3() : cohesion(species, company.near));
    tell(FORCE_ZONES, zoned ? steering.force : zero3());
    insights[item()].neighbor_count = uint(company.near.seen);
    return steering;
}

Alert explain_watch(Swimmer fish, uint slot) {
    Vigil vigil = no_vigil();
    Effort effort = Effort(0u, 0u);
    for (uint i = species.first_watched; i < species.first_hunter; i++) {
        Neighborhood near = no_neighbors();
        search(near, effort, relations[i], fish, slot, true);
        vigil = add_sighting(vigil, species.tank, relations[i], fish, near);
    }
    tell(FORCE_AVOID, watch(species.rules, Vigil(vigil.avoided, zero3(), zero3(), no_offer()), effort).force);
    tell(FORCE_FLEE, watch(species.rules, Vigil(zero3(), vigil.fled, vigil.oncoming, no_offer()), effort).force);
    return watch(species.rules, vigil, effort);
}

Prey prey_of(uint from) {
    if (USES(FEATURE_HUNTS) && species.temper.hunt > 0.0) {
        Quarry quarry = quarries[from + species.quarry_shift];
        if (quarry.claim != NO_CLAIM) {
            return Prey(quarry.claim, motion_at(quarry.slot));
        }
    }
    return Prey(NO_CLAIM, motion_at(from));
}

void main() {
    if (is_surplus() || insights[item()].slot - species.first_slot >= species_count) {
        return;
    }
    uint slot = insights[item()].slot;
    uint from = source_of(slot);
    Life life = Life(motion_at(from), USES(FEATURE_MINDS) ? minds[from] : calm_mind());
    Swimmer fish = swimmer_from(species.tank, species.build, life.motion, step_number);
    Findings found = Findings(explain_school(fish, slot), explain_watch(fish, slot), prey_of(from));
    Longing longing = lures(THE_SEA, species, fish);
    Urges urged = urges(species, fish, found.prey, longing, surroundings(THE_SEA, species, fish, longing));
    float burst = burst_of(think(species, life.mind, found));
    tell(FORCE_WANDER, urged.wander);
    tell(FORCE_LEVELING, urged.leveling);
    tell(FORCE_CRUISE, uses_zones(species) ? zero3() : cruise(species.rules, species.build, fish, burst));
    tell(FORCE_HUNT, urged.hunt);
    tell(FORCE_LURES, urged.longing.force);
    tell(FORCE_SOLIDS, urged.solid.force);

    Senses senses = species.own.senses;
    precise float room = min(senses.room * (uses_zones(species) ? 1.0 : fish.traits.size), senses.sight) *
                         species.tank.unit * float(1 << senses.shift);
    insights[item()].motion = life.motion;
    insights[item()].body = body_at(from);
    insights[item()].mind = life.mind;
    insights[item()].next_velocity =
        is_driven(species.rules) ? species.path.velocity
                                            : accelerate(species, fish, steer(species, fish, found, urged), burst, uses_zones(species));
    insights[item()].species = species.number;
    insights[item()].room = room;
}
