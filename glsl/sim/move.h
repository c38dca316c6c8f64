// From the rules' forces to the next velocity and position.
#ifndef SHOAL_GLSL_MOVE_H
#define SHOAL_GLSL_MOVE_H

#include "rules.h"
#include "walls.h"

#define MOST_TURN 1.5f // radians a step, whatever the turn rate

FUNCTION float3 steer(Species species, Swimmer fish, Neighborhood near) {
    Rules rules = species.rules;
    float3 force = separation(species.tank, rules, fish, near);
    force = add3(force, alignment(species.senses, rules, fish, near));
    force = add3(force, cohesion(rules, near));
    force = add3(force, wander(species.tank, rules, fish));
    force = multiply3(force, make3(1.0f, rules.vertical_share, 1.0f));
    force = add3(force, leveling(rules, fish));
    if (species.tank.wraps == 0u) {
        Avoidance avoidance = walls(species.tank, species.build, fish);
        precise float share = 1.0f - avoidance.urgency;
        force = add3(scale3(force, share), avoidance.force);
    }
    force = add3(force, cruise(rules, species.build, fish));
    return flush3(multiply3(force, species.tank.freedom));
}

// The force along the heading changes the speed and the rest turns the heading, each within its
// limit. Kept apart, neither can stall or flip when the force opposes the velocity.
FUNCTION float3 accelerate(Tank tank, Build build, Swimmer fish, float3 force) {
    float3 change = flush3(scale3(force, tank.time_step));
    precise float wanted = fish.speed + dot3(change, fish.heading);
    precise float slowest = build.min_speed * fish.traits.pace;
    precise float fastest = build.max_speed * fish.traits.pace;
    float speed = clamp_float(wanted, slowest, fastest);

    precise float own_turn = build.turn_rate * fish.traits.agility * tank.time_step;
    precise float turn = flush(min_float(own_turn, MOST_TURN));
    precise float tangent = sine(turn) * reciprocal(cosine(turn));
    // Against the old speed alone, a fish that starts from rest would turn fully at a mere
    // rounding error across its heading.
    float against = max_float(max_float(fish.speed, speed), LEAST_SPEED);
    float3 bend = scale3(across3(change, fish.heading), reciprocal(against));
    float3 heading = polar(add3(fish.heading, limit3(bend, tangent))).direction;
    return flush3(scale3(heading, speed));
}

// Rounds up or down by `dither`, which covers [0, 1) evenly over the steps. A fish that makes
// less than a unit a step still arrives on time.
FUNCTION int advance(Tank tank, int position, int half_size, float speed, float dither) {
    precise float units = abs_float(speed) * tank.units_per_speed + dither;
    int moved = speed < 0.0f ? position - to_int(units) : position + to_int(units);
    if (tank.wraps == 0u) {
        return clamp_int(moved, -half_size, half_size);
    }
    int shift = moved >= half_size ? -half_size : (moved < -half_size ? half_size : 0);
    return moved + shift + shift;
}

FUNCTION Motion move(Species species, Swimmer fish, float3 force, uint tally) {
    Tank tank = species.tank;
    float3 velocity = accelerate(tank, species.build, fish, force);
    precise float dither = to_float(fish.step_number * GOLDEN_RATIO_32 >> 22) * 0.0009765625f;
    Motion motion = {
        make_int3(advance(tank, fish.position.x, tank.half_size.x, velocity.x, dither),
                  advance(tank, fish.position.y, tank.half_size.y, velocity.y, dither),
                  advance(tank, fish.position.z, tank.half_size.z, velocity.z, dither)),
        fish.id, velocity, tally};
    return motion;
}

#endif
