// What a fish makes of other species: it avoids, flees or dodges some, and is hunted by some.
//
// Hunters do not search, or one shark would scan a whole school. Each prey finds the hunters
// around it and offers itself to one, and each hunter gets the best of its offers.
#ifndef SHOAL_GLSL_MODEL_REACT_H
#define SHOAL_GLSL_MODEL_REACT_H

#include "dodge.h"
#include "school.h"

// ---- Offers and threats ----

#define FRIGHT_GAIN 3.0f // a predator a third of the way into the flee radius gives full fright
#define SWERVE_GAIN 2.0f // sideways, against 1 for straight away
#define SWERVE_SHARPNESS 8.0f

// A claim is a rank above a squared distance in ticks, and the least claim is the best.
#define CLAIM_DISTANCE 0x1fffffu
#define CLAIM_BITE 0u
#define CLAIM_LOCKED 0x200000u
#define CLAIM_NEAR 0x400000u

STRUCT(Offer) {
    uint claim;
    uint hunter_id;
    uint hunt_target;
};

FUNCTION Offer no_offer() {
    Offer none = {NO_CLAIM, 0u, 0u};
    return none;
}

// Field by field, which compilers vectorize.
FUNCTION Offer choose_offer(bool first, Offer a, Offer b) {
    Offer chosen = {first ? a.claim : b.claim, first ? a.hunter_id : b.hunter_id,
                    first ? a.hunt_target : b.hunt_target};
    return chosen;
}

// The better of `best` and an offer to a hunter in range, whose slot before sorting is `slot`.
FUNCTION Offer consider_hunter(Offer best, Relation relation, uint own_id, NeighborSample hunter,
                               uint hunter_id, BehaviorState behavior, uint slot) {
    uint chased = behavior.target == own_id ? CLAIM_LOCKED : CLAIM_NEAR;
    uint attacked = hunter.distance_squared <= relation.catch_squared ? CLAIM_BITE : chased;
    uint rank = behavior.clock > 0 ? attacked : CLAIM_NEAR;
    // The CPU's vector lanes also pass hunters that are out of range, and discard the result.
    uint nearness = to_uint(min_float(hunter.distance_squared, to_float(CLAIM_DISTANCE)));
    Offer offer = {rank | nearness, hunter_id, slot + relation.hunt_target_shift};
    bool ties = offer.claim == best.claim;
    uint own = ties ? hunter_id : offer.claim;
    uint rival = ties ? best.hunter_id : best.claim;
    return choose_offer((behavior.clock >= 0 ? own : NO_CLAIM) < rival, offer, best);
}

FUNCTION bool is_bite(uint claim) {
    return claim < CLAIM_LOCKED;
}

// Sums over the species that a fish reacts to.
STRUCT(Threats) {
    float3 avoided;  // pushes
    float3 fled;     // pushes
    float3 oncoming; // the predators' velocities
    float3 dodged;   // pushes
    float3 shove;    // m
    Offer offer;
};

FUNCTION Threats no_threats() {
    Threats none = {zero3(), zero3(), zero3(), zero3(), zero3(), no_offer()};
    return none;
}

FUNCTION Threats add_threat(Threats threats, Tank tank, Relation relation, Swimmer fish,
                            Neighborhood near, Carry carry) {
    float3 push = push_apart(tank, fish, near, carry);
    if (relation.kind == RELATION_AVOID) {
        threats.avoided = add3(threats.avoided, push);
    } else if (relation.kind == RELATION_FLEE) {
        threats.fled = add3(threats.fled, push);
        threats.oncoming =
            add_scaled3(threats.oncoming, to_float3(near.velocity), relation.velocity_unit);
    } else if (USES(FEATURE_CAPSULES) && relation.kind == RELATION_CAPSULE) {
        threats.dodged = add3(threats.dodged, push);
        threats.shove = add_scaled3(threats.shove, sum_of_pushes(near.offset, carry.offset),
                                    relation.capsule.radius);
    }
    return threats;
}

// No fish outruns a shark. One that lies in its way swerves, and so the school parts like a
// fountain.
FUNCTION float3 escape_route(Rules rules, float3 away, float3 oncoming) {
    float3 track = polar(oncoming).direction;
    if (USES(FEATURE_FLEE_ANGLE) && rules.flee_sine > 0.0f) {
        float3 rear = limit3(scale3(across3(track, away), -SWERVE_SHARPNESS), 1.0f);
        return polar(add_scaled3(scale3(away, rules.flee_cosine), rear, rules.flee_sine)).direction;
    }
    precise float in_the_way = SWERVE_GAIN * flush(max_float(dot3(away, track), 0.0f));
    float3 aside = limit3(scale3(across3(away, track), SWERVE_SHARPNESS), 1.0f);
    return polar(add_scaled3(away, aside, in_the_way)).direction;
}

FUNCTION Alert alert_of(float3 force, float fright, Offer offer, SearchCost cost) {
    Alert alert = {force, fright, offer.hunt_target, offer.claim, cost.sampled, 0u};
    return alert;
}

FUNCTION Alert react(Rules rules, Threats threats, SearchCost cost) {
    Polar away = polar(threats.fled);
    precise float closeness = FRIGHT_GAIN * away.size;
    float fright = min_float(closeness, 1.0f);
    precise float flight = rules.flee * fright;
    float3 force = add_scaled3(scale3(limit3(threats.avoided, MAX_PUSH), rules.avoid),
                               escape_route(rules, away.direction, threats.oncoming), flight);
    if (USES(FEATURE_CAPSULES)) {
        force = add_scaled3(force, limit3(threats.dodged, 1.0f), rules.dodge);
    }
    Alert alert = alert_of(flush3(force), fright, threats.offer, cost);
    alert.shove = USES(FEATURE_CAPSULES) ? pack_velocity(threats.shove, rules.shove_scale) : 0u;
    return alert;
}

FUNCTION Alert no_alert() {
    Alert none = {zero3(), 0.0f, 0u, NO_CLAIM, 0u, 0u};
    return none;
}

// ---- Alarm, and a hunter's round of stalking, attacking and resting ----

#define MAX_LEAD 0.5f  // of the distance to its prey, by which a hunter aims ahead of it
#define HUNT_GAIN 2.0f // the tightest turn is for prey 30 degrees off the nose

FUNCTION BehaviorState calm_behavior() {
    BehaviorState calm = {zero3(), 0.0f, 0u, 0, 0u, 0u};
    return calm;
}

// A fish passes on less alarm than it has, so the wave dies out and cannot feed itself.
FUNCTION float next_alarm(PredationParams predation, float alarm, float fright, uint heard_level) {
    precise float heard = predation.alarm_per_level * to_float(heard_level);
    float cause = max_float(fright, heard);
    precise float calmer = alarm - predation.alarm_fall;
    return flush(cause > alarm ? blend(alarm, cause, predation.alarm_rise)
                               : max_float(cause, calmer));
}

// What a hunter knows of its best offer.
STRUCT(Prey) {
    uint claim; // NO_CLAIM if there was none
    Motion motion;
};

FUNCTION BehaviorState next_in_hunt(PredationParams predation, BehaviorState behavior, Prey prey) {
    bool offered = prey.claim != NO_CLAIM;
    bool bites = offered && is_bite(prey.claim);
    bool attacks = offered && to_float(prey.claim & CLAIM_DISTANCE) <= predation.attack_squared;
    int stalking = attacks ? predation.attack_steps : 0;
    int attacking = bites || !offered ? 0 : behavior.clock - 1;
    int after_attack = attacking == 0 ? -predation.rest_steps : attacking;
    behavior.clock =
        behavior.clock > 0 ? after_attack : (behavior.clock < 0 ? behavior.clock + 1 : stalking);
    behavior.target = behavior.clock > 0 ? prey.motion.id : 0u;
    behavior.catches += bites ? 1u : 0u;
    return behavior;
}

FUNCTION float3 hunt(Species species, Swimmer fish, Prey prey) {
    if (prey.claim == NO_CLAIM) {
        return zero3();
    }
    float3 toward =
        polar(offset_between(species.tank, fish.position, prey.motion.position)).direction;
    float3 lead = limit3(scale3(prey.motion.velocity, reciprocal(max_float(fish.speed, MIN_SPEED))),
                         MAX_LEAD);
    float3 aim = add3(toward, lead);
    // The turn must not slacken for prey that is behind.
    precise float sharpness =
        HUNT_GAIN + 8.0f * HUNT_GAIN * max_float(-dot3(aim, fish.heading), 0.0f);
    precise float tightest = species.predation.hunt * fish.speed * fish.turn_rate;
    return scale3(limit3(scale3(across3(aim, fish.heading), sharpness), 1.0f), tightest);
}

#endif
