#version 430 core
// Gives each fish its state at step 0: the twin of host/sim/spawn.c. Its id is its slot.
//
// A spot may take thousands of tries, so the host asks for them in rounds, and until a fish has one
// it is marked as absent.
#include "float64.glsl"
#include "../model/spawn.h"
#include "species.glsl"

layout(location = 2) uniform uvec2 tries;     // the first, and how many
layout(location = 3) uniform uvec2 launch[5]; // doubles: a SpawnCourse of host/sim/spawn.h
layout(location = 8) uniform bool rests;

layout(std430, binding = 0) buffer Motions { Motion motions[]; };
layout(std430, binding = 1) writeonly buffer Bodies { Body bodies[]; };
layout(std430, binding = 2) buffer Unplaced { uint unplaced; }; // one such id plus 1, or 0

const int SPEED = 3, HEADING_LENGTH = 4;
const Float64 ONE = Float64(uvec2(0u, 0x80000000u), -63);

// Each component is a size and a sign.
struct Heading {
    Float64 x, y, z;
    bvec3 negative;
    Float64 square;
};

// The size of (bits + 0.5) / 2^31 - 1, along an axis that the tank may lack.
Float64 draw_size(uint bits, float freedom) {
    uint odd = (bits < 0x80000000u ? ~bits : bits) << 1 | 1u;
    return rounded64(uvec2(freedom != 0.0 ? odd : 0u, 0u), -32, false);
}

// Uniform in the unit ball.
Heading draw_heading(Tank tank, uint id) {
    Heading heading = Heading(ONE, ONE, ONE, bvec3(false), sum_of(ONE, ONE));
    for (uint index = 0u; is_greater(heading.square, ONE); index += 3u) {
        uvec3 bits = uvec3(random_bits(tank.seed, id, index, PURPOSE_SPAWN_HEADING),
                           random_bits(tank.seed, id, index + 1u, PURPOSE_SPAWN_HEADING),
                           random_bits(tank.seed, id, index + 2u, PURPOSE_SPAWN_HEADING));
        Float64 x = draw_size(bits.x, tank.freedom.x);
        Float64 y = draw_size(bits.y, tank.freedom.y);
        Float64 z = draw_size(bits.z, tank.freedom.z);
        heading = Heading(x, y, z, lessThan(bits, uvec3(0x80000000u)),
                          sum_of(sum_of(product_of(x, x), product_of(y, y)), product_of(z, z)));
    }
    return heading;
}

vec3 starting_velocity(uint id) {
    Float64 size = unpack_float64(launch[HEADING_LENGTH]);
    Heading heading = Heading(unpack_float64(launch[0]), unpack_float64(launch[1]), unpack_float64(launch[2]),
                              lessThan(ivec3(launch[0].y, launch[1].y, launch[2].y), ivec3(0)), ZERO64);
    if (size == ZERO64) {
        heading = draw_heading(species.tank, id);
        size = square_root_of(heading.square);
    }
    Float64 pace = widen(traits_of(species.tank.seed, id, species.swim.variation).pace);
    Float64 scale = quotient_of(product_of(unpack_float64(launch[SPEED]), pace), size);
    vec3 v = vec3(narrow(product_of(heading.x, scale)), narrow(product_of(heading.y, scale)),
                  narrow(product_of(heading.z, scale)));
    return flush3(vec3(heading.negative.x ? -v.x : v.x, heading.negative.y ? -v.y : v.y, heading.negative.z ? -v.z : v.z));
}

void main() {
    uint id = item();
    if (is_past_end() || (tries.x > 0u && motions[id].flags == 0u)) {
        return;
    }
    Tank tank = species.tank;
    Spot spot = find_spot(THE_SCENERY, tank, species.spawn_volume, species.swim.fish_length, id, 0u, tries.x, tries.y);
    Motion motion = Motion(spot.position, id, starting_velocity(id), spot.found ? 0u : FLAG_ABSENT);
    bodies[id] = starting_body(tank, motion);
    motion.velocity = rests ? zero3() : motion.velocity;
    motions[id] = motion;
    if (!spot.found) {
        atomicMax(unplaced, id + 1u);
    }
}
