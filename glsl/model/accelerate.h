// From the rules' one force to the next velocity. Speed and heading change apart, each within its
// limit, so neither can stall or flip when the force opposes the velocity.
#ifndef SHOAL_GLSL_MODEL_ACCELERATE_H
#define SHOAL_GLSL_MODEL_ACCELERATE_H

#include "quaternion.h"
#include "rules.h"

#define MAX_TURN 1.5f    // radians a step, whatever the turn rate
#define ASTERN 0.015625f // the tangent within which a wish to turn round has no nearer side

// Turns a direction by a random angle, which is the sum of three even draws and so nearly normal.
FUNCTION float3 add_turn_noise(Tank tank, Rules rules, Swimmer fish, float3 direction) {
    float3 draw =
        random_vector(random_bits(tank.seed, fish.id, fish.step_number, PURPOSE_NOISE_ANGLE));
    precise float drawn = (draw.x + draw.y + draw.z) * rules.turn_noise;
    precise float circles = drawn * 0.15915494f;
    precise float angle = drawn - to_float(nearest_int(circles)) * 6.2831853f;
    float3 axis = plane_normal(tank);
    if (is_zero3(axis)) {
        float3 any = random_direction(tank, fish.id, fish.step_number, PURPOSE_NOISE_AXIS);
        axis = polar(cross3(direction, any)).direction;
    }
    return rotate(rotation_about(axis, angle), direction);
}

FUNCTION float3 turn_toward(Tank tank, Swimmer fish, float3 wanted) {
    precise float own_turn = fish.turn_rate * tank.time_step;
    float turn = flush(min_float(own_turn, MAX_TURN));
    float ahead = dot3(wanted, fish.heading);
    Polar aside = polar(across3(wanted, fish.heading));
    if (ahead > 0.0f && aside.size <= sine(turn)) {
        return wanted;
    }
    precise float astern = -ASTERN * ahead;
    if (aside.size < astern) {
        aside = polar(turning_side(tank, fish));
    }
    return add_scaled3(scale3(fish.heading, cosine(turn)), aside.direction, sine(turn));
}

// A Reynolds fish is accelerated by the force. A Couzin fish only takes its direction.
FUNCTION float3 accelerate(Species species, Swimmer fish, float3 force, float burst, bool zones) {
    Tank tank = species.tank;
    SwimParams swim = species.swim;
    float speed = wanted_speed(swim, fish, burst);
    float3 wanted = is_zero3(force) ? fish.heading : force;
    if (!zones) {
        float3 change =
            flush3(scale3(add3(force, cruise(species.rules, swim, fish, burst)), tank.time_step));
        precise float free = fish.speed + dot3(change, fish.heading);
        precise float slowest = swim.min_speed * fish.traits.pace;
        precise float fastest = swim.max_speed * fish.traits.pace;
        speed = clamp_float(free, slowest, fastest);
        // Against the old speed alone, a fish that starts from rest would turn fully at a mere
        // rounding error across its heading.
        float against = max_float(max_float(fish.speed, speed), MIN_SPEED);
        wanted = add_scaled3(fish.heading, across3(change, fish.heading), reciprocal(against));
    }
    wanted = polar(wanted).direction;
    if (USES(FEATURE_NOISE) && species.rules.turn_noise > 0.0f) {
        wanted = add_turn_noise(tank, species.rules, fish, wanted);
    }
    float3 heading = polar(multiply3(turn_toward(tank, fish, wanted), tank.freedom)).direction;
    return flush3(scale3(heading, speed));
}

#endif
