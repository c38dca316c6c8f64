// One fish's step, once the searches are done: its mind, its velocity and its position.
#ifndef SHOAL_GLSL_MOVE_H
#define SHOAL_GLSL_MOVE_H

#include "accelerate.h"
#include "mind.h"
#include "obstacles.h"
#include "spawn.h"
#include "travel.h"
#include "walls.h"

#define RESPAWN_TRIES 16u

STRUCT(Life) {
    Motion motion;
    Mind mind;
};

// What the earlier passes of this step found for one fish.
STRUCT(Findings) {
    Steering steering;
    Alert alert;
    Prey prey;
};

// Stands in for the search of a fish that is not due.
FUNCTION Steering remembered(Life life) {
    Steering steering = {life.mind.steering, life.motion.tally & TALLY_NEIGHBORS};
    return steering;
}

// `lesser`, as far as `greater` leaves room for it, and `greater`.
FUNCTION float3 give_way(float3 lesser, float3 greater, float urgency) {
    precise float room = 1.0f - urgency;
    return add_scaled3(greater, flush3(lesser), room);
}

// Every rule but cruising. Schooling gives way to a home, errands to flight, and all to what is
// solid.
FUNCTION float3 steer(Sea sea, Species species, Swimmer fish, Findings found) {
    Tank tank = species.tank;
    Rules rules = species.rules;
    float3 social = found.steering.force;
    if (uses_zones(species) && is_zero3(social)) {
        social = scale3(fish.heading, rules.unit_force);
    }
    social =
        add3(damp_vertical(rules, add3(social, wander(tank, rules, fish))), leveling(rules, fish));

    Longing longing = no_longing();
    Pressure pressure = walls(tank, species.build, fish);
    if (USES(FEATURE_LURES)) {
        longing = lures(sea, species, fish);
    }
    if (USES(FEATURE_OBSTACLES)) {
        Surroundings around = obstacles(sea, species, fish, pressure, longing);
        pressure = around.pressure;
        longing = detour(longing, around.barrier);
    }
    float3 errands = longing.force;
    if (USES(FEATURE_HUNTS)) {
        errands = add3(errands, hunt(species, fish, found.prey));
    }
    float3 force = give_way(errands, found.alert.force, found.alert.fright);
    force = give_way(social, force, longing.urgency);
    Avoidance solid = evade(tank, fish, pressure);
    return flush3(multiply3(give_way(force, solid.force, solid.urgency), tank.freedom));
}

FUNCTION Mind think(Species species, Mind mind, Findings found) {
    uint heard = found.steering.tally >> TALLY_HEARD_SHIFT & 31u;
    mind.alarm = next_alarm(species.temper, mind.alarm, found.alert.fright, heard);
    mind.steering = species.rules.due_below == 0xffffffffu ? zero3() : found.steering.force;
    return next_in_hunt(species.temper, mind, found.prey);
}

FUNCTION uint tally_of(Species species, Findings found, bool stopped) {
    uint school_tally = found.steering.tally;
    uint watch_tally = found.alert.tally;
    uint candidates =
        (school_tally >> TALLY_CANDIDATES_SHIFT) + (watch_tally >> TALLY_CANDIDATES_SHIFT);
    return (school_tally & (TALLY_NEIGHBORS | TALLY_CROWDED)) |
           ((watch_tally & TALLY_CROWDED) != 0u ? TALLY_CROWDED | TALLY_DAZZLED : 0u) |
           (species.rules.due_below == 0xffffffffu ? 0u : TALLY_REMEMBERS) |
           (stopped ? TALLY_STOPPED : 0u) |
           min_uint(candidates, TALLY_MOST) << TALLY_CANDIDATES_SHIFT;
}

// A fish for which no free spot is found escapes instead.
FUNCTION Life meet_fate(Sea sea, Species species, Life life, uint step_number) {
    life.mind.times_caught++;
    life.mind.alarm = 1.0f;
    if (species.temper.fate == FATE_VANISH) {
        life.motion.tally |= TALLY_ABSENT;
    } else if (species.temper.fate == FATE_RESPAWN) {
        Spot spot = find_spot(sea, species.tank, species.nursery, species.build.fish_length,
                              life.motion.id, step_number + 1u, RESPAWN_TRIES);
        if (spot.found) {
            life.motion.position = spot.position;
            life.mind.alarm = 0.0f;
        }
    }
    return life;
}

FUNCTION Life move(Sea sea, Species species, Life life, Findings found, uint step_number) {
    if (is_absent(life.motion)) {
        life.motion.tally = TALLY_ABSENT;
        return life;
    }
    Swimmer fish = swimmer_from(species.tank, species.build, life.motion, step_number);
    if (USES(FEATURE_MINDS)) {
        life.mind = think(species, life.mind, found);
    }
    float3 velocity = species.path.velocity;
    if (species.rules.model != MODEL_DRIVEN) {
        float burst = life.mind.clock > 0 ? 1.0f : life.mind.alarm;
        velocity =
            accelerate(species, fish, steer(sea, species, fish, found), burst, uses_zones(species));
    }
    Arrival arrival = travel(sea, species, fish, velocity);
    life.motion.position = arrival.position;
    life.motion.velocity = velocity;
    life.motion.tally = tally_of(species, found, arrival.stopped);
    if (USES(FEATURE_HUNTS) && is_bite(found.alert.claim)) {
        life = meet_fate(sea, species, life, step_number);
    }
    return life;
}

#endif
