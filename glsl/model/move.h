// One fish's step, once the searches are done: its mind, its velocity and its position.
#ifndef SHOAL_GLSL_MODEL_MOVE_H
#define SHOAL_GLSL_MODEL_MOVE_H

#include "accelerate.h"
#include "behavior.h"
#include "obstacles.h"
#include "spawn.h"
#include "travel.h"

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

// What the rules that need no search want.
STRUCT(Urges) {
    float3 wander, leveling, hunt;
    Longing longing;
    Avoidance solid;
};

FUNCTION Urges urges(Species species, Swimmer fish, Prey prey, Longing longing,
                     Surroundings around) {
    Tank tank = species.tank;
    Urges urged = {wander(tank, species.rules, fish), leveling(species.rules, fish),
                   USES(FEATURE_HUNTS) ? hunt(species, fish, prey) : zero3(),
                   USES(FEATURE_OBSTACLES) ? detour(longing, around.barrier) : longing,
                   evade(tank, fish, around.pressure)};
    return urged;
}

// Every rule but cruising. Schooling gives way to a home, errands to flight, and all to what is
// solid.
FUNCTION float3 steer(Species species, Swimmer fish, Findings found, Urges urged) {
    float3 social = found.steering.force;
    if (uses_zones(species) && is_zero3(social)) {
        social = scale3(fish.heading, species.rules.unit_force);
    }
    social = add3(damp_vertical(species.rules, add3(social, urged.wander)), urged.leveling);
    float3 force =
        give_way(add3(urged.longing.force, urged.hunt), found.alert.force, found.alert.fright);
    force = give_way(social, force, urged.longing.urgency);
    return flush3(
        multiply3(give_way(force, urged.solid.force, urged.solid.urgency), species.tank.freedom));
}

FUNCTION float burst_of(Mind mind) {
    return mind.clock > 0 ? 1.0f : mind.alarm;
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
                              life.motion.id, step_number + 1u, 0u, RESPAWN_TRIES);
        if (spot.found) {
            life.motion.position = spot.position;
            life.mind.alarm = 0.0f;
        }
    }
    return life;
}

FUNCTION Life move_among(Sea sea, Species species, Swimmer fish, Life life, Findings found,
                         Longing longing, Surroundings around) {
    if (is_absent(life.motion)) {
        life.motion.tally = TALLY_ABSENT;
        return life;
    }
    if (USES(FEATURE_MINDS)) {
        life.mind = think(species, life.mind, found);
    }
    float3 velocity = species.path.velocity;
    if (!is_driven(species.rules)) {
        float3 force =
            steer(species, fish, found, urges(species, fish, found.prey, longing, around));
        velocity = accelerate(species, fish, force, burst_of(life.mind), uses_zones(species));
    }
    Arrival arrival = travel(sea, species, fish, velocity, around.free);
    life.motion.position = arrival.position;
    life.motion.velocity = velocity;
    life.motion.tally = tally_of(species, found, arrival.stopped);
    bool caught = USES(FEATURE_HUNTS) && is_bite(found.alert.claim);
    if (!USES(FEATURE_CONTACTS)) {
        life.motion.tally |=
            (arrival.deferred ? TALLY_DEFERRED : 0u) | (caught ? TALLY_DEFERRED : 0u);
    } else if (caught) {
        life = meet_fate(sea, species, life, fish.step_number);
    }
    return life;
}

FUNCTION Life move(Sea sea, Species species, Life life, Findings found, uint step_number) {
    Swimmer fish = swimmer_from(species.tank, species.build, life.motion, step_number);
    Longing longing = USES(FEATURE_LURES) ? lures(sea, species, fish) : no_longing();
    return move_among(sea, species, fish, life, found, longing,
                      surroundings(sea, species, fish, longing));
}

#endif
