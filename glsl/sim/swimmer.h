// One fish as the rules see it: its state, and the traits that follow from its id.
#ifndef SHOAL_GLSL_SWIMMER_H
#define SHOAL_GLSL_SWIMMER_H

#include "arithmetic.h"
#include "layout.h"
#include "random.h"

#define LEAST_SPEED 9.53674316e-7f // 2^-20 m/s: anything slower is at rest

// Factors around 1.
STRUCT(Traits) {
    float size, pace, agility;
};

FUNCTION Traits traits_of(uint seed, uint id, float variation) {
    float3 draw = random_vector(random_bits(seed, id, 0u, PURPOSE_TRAITS));
    float3 factor = add3(make3(1.0f, 1.0f, 1.0f), scale3(draw, variation));
    Traits traits = {factor.x, factor.y, factor.z};
    return traits;
}

// A unit vector along which fish can move.
FUNCTION float3 random_direction(Tank tank, uint id, uint step_number, uint purpose) {
    float3 draw = random_vector(random_bits(tank.seed, id, step_number, purpose));
    return polar(multiply3(draw, tank.freedom)).direction;
}

STRUCT(Swimmer) {
    uint id;
    uint step_number;
    int3 position;
    float3 velocity;
    float3 heading; // always a unit vector: a fish at rest picks one at random
    float speed;
    Traits traits;
};

FUNCTION Swimmer swimmer_from(Tank tank, Build build, Motion motion, uint step_number) {
    Polar course = polar(motion.velocity);
    if (course.size < LEAST_SPEED) {
        course.direction = random_direction(tank, motion.id, step_number, PURPOSE_WAKE);
    }
    Swimmer fish = {motion.id,
                    step_number,
                    motion.position,
                    motion.velocity,
                    course.direction,
                    course.size,
                    traits_of(tank.seed, motion.id, build.variation)};
    return fish;
}

#endif
