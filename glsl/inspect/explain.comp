#version 430 core
// Takes one fish through the functions of the step, and keeps what each of them returns.
#include "../sim/fetch.glsl"
#include "../sim/fetch_body.glsl"
#include "layout.h"
#include "../model/move.h"
#include "../sim/search/visit_neighbor.glsl"
#include "../sim/search/visit_other.glsl"

layout(location = 2) uniform uint species_count; // of fish

layout(std430, binding = 4) readonly buffer HuntTargets { HuntTarget hunt_targets[]; };
layout(std430, binding = 6) buffer Inspections { Inspection inspections[]; };

layout(std430, binding = 0) readonly buffer CoarseKeys { uint coarse_keys[]; };
layout(std430, binding = 3) readonly buffer CoarseCells { CoarseSums coarse_cells[]; };

#define CoarseTable int
#define coarse_key(table, slot) coarse_keys[slot]
#define coarse_sums(table, slot) coarse_cells[slot]

#include "../model/regroup.h"

#define Found SchoolSums
#define count_of(sums) sums.near.seen

Found visit(Found sums, Relation relation, Swimmer fish, Eye eye, NeighborSample other, uint packed_velocity, uint slot) {
    int before = sums.near.seen;
    if (relation.kind != RELATION_SCHOOL) {
        sums.near = visit_threat(sums.near, relation.kind == RELATION_CAPSULE, relation, fish, eye, other, packed_velocity, slot);
    } else {
        sums.near = visit_neighbor(sums.near, relation, eye, other, packed_velocity, slot);
        if (sums.near.seen > before && before < MAX_LISTED) {
            precise float tick = species.tank.unit * float(1 << relation.senses.shift);
            inspections[item()].neighbors[before] = vec4(scale3(vec3(other.offset), tick), 0.0);
        }
    }
    return SchoolSums(without_carry(sums.near), sums.velocity, carry_over(sums.carry, sums.near));
}

#include "../sim/search/walk.glsl"

const uint MAX_EXPLAINED = 16384u; // candidates in one search, which is all on one invocation

// As the step's own search, but of a larger crowd it takes only every so many.
void search(inout Found found, inout SearchCost cost, Relation relation, Swimmer fish, uint slot) {
    Searcher searcher = searcher_for(relation, fish, slot, true);
    Found unused = found;
    SearchCost whole = no_cost();
    walk(unused, whole, searcher, false, 0x80000000u, 1u); // no span is so long, so this only counts
    bool is_few = relation.is_few != 0u;
    bool samples = USES(FEATURE_SAMPLES) && !is_few && cost.candidates + whole.candidates > species.rules.budget;
    uint stride = samples ? 1u : whole.candidates / MAX_EXPLAINED + 1u;
    uint spent = cost.candidates;
    int before = found.near.seen;
    walk(found, cost, searcher, samples, 0u, stride);
    cost.candidates = is_few ? spent : cost.candidates;
    cost.unseen += uint(found.near.seen - before) * (stride - 1u);
}

void tell(int rule, vec3 force) {
    inspections[item()].forces[rule] = vec4(force, 0.0);
}

Steering explain_school(Swimmer fish, uint slot) {
    load_last_rank(slot);
    SchoolSums neighbors = no_school_sums();
    SearchCost cost = no_cost();
    for (uint i = species.first_relation; i < species.first_other; i++) {
        search(neighbors, cost, relations[i], fish, slot);
        neighbors = end_search(neighbors, relations[i]);
    }
    Steering steering = school(species, fish, neighbors, cost);
    bool zoned = uses_zones(species);
    tell(FORCE_SEPARATION, zoned ? zero3() : separation(species, fish, neighbors));
    tell(FORCE_ALIGNMENT, zoned ? zero3() : alignment(species, fish, neighbors));
    tell(FORCE_COHESION, zoned ? zero3() : cohesion(species, neighbors));
    tell(FORCE_ZONES, zoned ? steering.force : zero3());
    inspections[item()].neighbor_count = neighbor_count(steering);
    inspections[item()].listed_count = min(uint(neighbors.near.seen), uint(MAX_LISTED));
    vec3 pull = USES(FEATURE_COARSE_GRID) ? regroup(0, species, fish.position, neighbor_count(steering), step_number) : zero3();
    tell(FORCE_REGROUP, pull);
    return Steering(flush3(add3(steering.force, pull)), steering.flags);
}

Alert explain_reaction(Swimmer fish, uint slot) {
    Threats threats = no_threats();
    SearchCost cost = no_cost();
    for (uint i = species.first_other; i < species.first_hunter; i++) {
        SchoolSums sums = no_school_sums();
        search(sums, cost, relations[i], fish, slot);
        threats = add_threat(threats, species.tank, relations[i], fish, sums.near, sums.carry);
    }
    vec3 none = zero3();
    tell(FORCE_AVOID, react(species.rules, Threats(threats.avoided, none, none, none, none, no_offer()), cost).force);
    tell(FORCE_FLEE, react(species.rules, Threats(none, threats.fled, threats.oncoming, none, none, no_offer()), cost).force);
    tell(FORCE_DODGE, react(species.rules, Threats(none, none, none, threats.dodged, none, no_offer()), cost).force);
    return react(species.rules, threats, cost);
}

Prey prey_of(uint from) {
    if (USES(FEATURE_HUNTS) && species.predation.hunt > 0.0) {
        HuntTarget hunt_target = hunt_targets[from + species.hunt_target_shift];
        if (hunt_target.claim != NO_CLAIM) {
            return Prey(hunt_target.claim, motion_at(hunt_target.slot));
        }
    }
    return Prey(NO_CLAIM, motion_at(from));
}

void main() {
    if (is_past_end() || inspections[item()].slot - species.first_slot >= species_count) {
        return;
    }
    uint slot = inspections[item()].slot;
    uint from = source_of(slot);
    Agent agent = Agent(motion_at(from), USES(FEATURE_BEHAVIORS) ? behaviors[from] : calm_behavior());
    Swimmer fish = swimmer_from(species.tank, species.swim, agent.motion, step_number);
    SearchResults found = SearchResults(explain_school(fish, slot), explain_reaction(fish, slot), prey_of(from));
    Attraction attraction = attractors(THE_SCENERY, species, fish);
    Surroundings around = surroundings_with_gaps(THE_SCENERY, species, fish, attraction);
    tell(FORCE_ATTRACTORS, detour(attraction, around.barrier).force);
    tell(FORCE_PATH, follow_paths(no_attraction(), THE_SCENERY, species, fish, agent.motion).attraction.force);
    attraction = follow_paths(attraction, THE_SCENERY, species, fish, agent.motion).attraction;
    SteeringForces forces = steering_forces(species, fish, found.prey, attraction, around);
    float burst = burst_of(update_behavior(species, agent.behavior, found));
    int listed = FORCE_LISTED;
#define TELL_RULE(name, weight, help) tell(listed++, RULE_FORCE(name));
    RULE_KEYS(TELL_RULE, NO_PARAMETER)
    tell(FORCE_LEVELING, forces.leveling);
    tell(FORCE_CRUISE, uses_zones(species) ? zero3() : cruise(species.rules, species.swim, fish, burst));
    tell(FORCE_HUNT, forces.hunt);
    tell(FORCE_SOLIDS, forces.solid.force);

    Senses senses = species.own.senses;
    precise float room = min(senses.room * (uses_zones(species) ? 1.0 : fish.traits.size), senses.radius) *
                         species.tank.unit * float(1 << senses.shift);
    inspections[item()].motion = agent.motion;
    inspections[item()].body = body_at(from);
    inspections[item()].behavior = agent.behavior;
    inspections[item()].next_velocity =
        is_driven(species.rules) ? species.path.velocity
                                            : accelerate(species, fish, steer(species, fish, found, forces), burst, uses_zones(species));
    inspections[item()].species = species.number;
    inspections[item()].room = room;
}
