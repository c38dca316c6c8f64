// What a fish makes of its schoolmates: Reynolds's three rules, or Couzin's zones.
#ifndef SHOAL_GLSL_MODEL_SCHOOL_H
#define SHOAL_GLSL_MODEL_SCHOOL_H

#include "neighbors.h"

#define MAX_PUSH 2.0f // full pushes

// A fish that has nothing to remember is always due.
FUNCTION bool is_due(Species species, Motion motion, uint step_number) {
    return (motion.flags & FLAG_REMEMBERS) == 0u ||
           random_bits(species.tank.seed, motion.id, step_number, PURPOSE_DUE) <=
               species.rules.due_below;
}

// Schoolmates of all species. Each species' records have their own unit of velocity, so that sum
// is moved here after each search.
STRUCT(SchoolSums) {
    Neighborhood near;
    float3 velocity; // m/s
    Carry carry;
};

FUNCTION SchoolSums no_mates() {
    SchoolSums none = {no_neighbors(), zero3(), no_carry()};
    return none;
}

FUNCTION SchoolSums end_search(SchoolSums mates, Relation relation) {
    mates.velocity =
        add_scaled3(mates.velocity, to_float3(mates.near.velocity), relation.velocity_unit);
    mates.near.velocity = make_int3(0, 0, 0);
    return mates;
}

FUNCTION float3 push_apart(Tank tank, Swimmer fish, Neighborhood near, Carry carry) {
    float3 push = sum_of_pushes(near.push, carry.push);
    if (near.coincident > 0) {
        push = add3(push, random_direction(tank, fish.id, fish.step_number, PURPOSE_PART));
    }
    return push;
}

FUNCTION float3 separation(Species species, Swimmer fish, SchoolSums mates) {
    return scale3(limit3(push_apart(species.tank, fish, mates.near, mates.carry), MAX_PUSH),
                  species.rules.separation);
}

// Zero for none.
FUNCTION float3 mean_of(float3 sum, int count) {
    return scale3(sum, reciprocal(to_float(max_int(count, 1))));
}

FUNCTION float3 alignment(Species species, Swimmer fish, SchoolSums mates) {
    // The fish's own velocity is rounded like the others', or it would be drawn to round values.
    int3 own = unpack_velocity(pack_velocity(fish.velocity, species.rules.velocity_scale));
    precise float times = -to_float(mates.near.aligned) * species.own.velocity_unit;
    float3 excess = add_scaled3(mates.velocity, to_float3(own), times);
    return scale3(mean_of(excess, mates.near.aligned), species.rules.alignment);
}

FUNCTION float3 cohesion(Species species, SchoolSums mates) {
    float3 sum = whole_sum(mates.near.offset, mates.carry.offset);
    return scale3(mean_of(sum, mates.near.cohered), species.rules.cohesion);
}

// The direction that Couzin's zones give, as one unit of force; zero if they give none.
FUNCTION float3 zones(Species species, Swimmer fish, SchoolSums mates) {
    float3 wanted = add3(polar(mates.velocity).direction,
                         polar(sum_of_pushes(mates.near.offset, mates.carry.offset)).direction);
    if (mates.near.repelled > 0) {
        wanted = push_apart(species.tank, fish, mates.near, mates.carry);
    }
    return scale3(polar(wanted).direction, species.rules.unit_force);
}

FUNCTION bool uses_zones(Species species) {
    return USES(FEATURE_ZONES) && species.rules.model == MODEL_COUZIN;
}

FUNCTION Steering school(Species species, Swimmer fish, SchoolSums mates, SearchCost cost) {
    float3 force =
        uses_zones(species)
            ? zones(species, fish, mates)
            : add3(add3(separation(species, fish, mates), alignment(species, fish, mates)),
                   cohesion(species, mates));
    uint count = to_uint(mates.near.seen) + (species.rules.max_neighbors == 0u ? cost.unseen : 0u);
    Steering steering = {flush3(force), min_uint(count, MAX_NEIGHBOR_COUNT) |
                                            cost.sampled * STEERING_SAMPLED |
                                            to_uint(mates.near.heard) << STEERING_HEARD_SHIFT};
    return steering;
}

FUNCTION uint neighbor_count(Steering steering) {
    return steering.flags & MAX_NEIGHBOR_COUNT;
}

#endif
