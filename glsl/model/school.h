// What a fish makes of its schoolmates: Reynolds's three rules, or Couzin's zones.
#ifndef SHOAL_GLSL_MODEL_SCHOOL_H
#define SHOAL_GLSL_MODEL_SCHOOL_H

#include "neighbors.h"

#define MOST_PUSH 2.0f // full pushes

// A fish that has nothing to remember is always due.
FUNCTION bool is_due(Species species, Motion motion, uint step_number) {
    return (motion.tally & TALLY_REMEMBERS) == 0u ||
           random_bits(species.tank.seed, motion.id, step_number, PURPOSE_DUE) <=
               species.rules.due_below;
}

// Schoolmates of all species. Each species' records have their own unit of velocity, so that sum
// is moved here after each search.
STRUCT(Company) {
    Neighborhood near;
    float3 velocity; // m/s
};

FUNCTION Company no_company() {
    Company none = {no_neighbors(), zero3()};
    return none;
}

FUNCTION Company end_search(Company company, Relation relation) {
    company.velocity =
        add_scaled3(company.velocity, to_float3(company.near.velocity), relation.velocity_unit);
    company.near.velocity = make_int3(0, 0, 0);
    return company;
}

FUNCTION float3 push_apart(Tank tank, Swimmer fish, Neighborhood near) {
    float3 push = sum_of_pushes(near.push);
    if (near.coincident > 0) {
        push = add3(push, random_direction(tank, fish.id, fish.step_number, PURPOSE_PART));
    }
    return push;
}

FUNCTION float3 separation(Species species, Swimmer fish, Neighborhood near) {
    return scale3(limit3(push_apart(species.tank, fish, near), MOST_PUSH),
                  species.rules.separation);
}

// Zero for none.
FUNCTION float3 mean_of(float3 sum, int count) {
    return scale3(sum, reciprocal(to_float(max_int(count, 1))));
}

FUNCTION float3 alignment(Species species, Swimmer fish, Company company) {
    // The fish's own velocity is rounded like the others', or it would be drawn to round values.
    int3 own = unpack_velocity(pack_velocity(fish.velocity, species.rules.velocity_scale));
    precise float times = -to_float(company.near.aligned) * species.own.velocity_unit;
    float3 excess = add_scaled3(company.velocity, to_float3(own), times);
    return scale3(mean_of(excess, company.near.aligned), species.rules.alignment);
}

FUNCTION float3 cohesion(Species species, Neighborhood near) {
    return scale3(mean_of(to_float3(near.offset), near.cohered), species.rules.cohesion);
}

// The direction that Couzin's zones give, as one unit of force; zero if they give none.
FUNCTION float3 zones(Species species, Swimmer fish, Company company) {
    float3 wanted = add3(polar(company.velocity).direction,
                         polar(sum_of_pushes(company.near.offset)).direction);
    if (company.near.repelled > 0) {
        wanted = push_apart(species.tank, fish, company.near);
    }
    return scale3(polar(wanted).direction, species.rules.unit_force);
}

FUNCTION bool uses_zones(Species species) {
    return USES(FEATURE_ZONES) && species.rules.model == MODEL_COUZIN;
}

FUNCTION Steering school(Species species, Swimmer fish, Company company, Effort effort) {
    Neighborhood near = company.near;
    float3 force =
        uses_zones(species)
            ? zones(species, fish, company)
            : add3(add3(separation(species, fish, near), alignment(species, fish, company)),
                   cohesion(species, near));
    Steering steering = {flush3(force), min_uint(to_uint(near.seen), TALLY_MOST) |
                                            to_uint(near.heard) << TALLY_HEARD_SHIFT |
                                            pack_effort(effort)};
    return steering;
}

#endif
