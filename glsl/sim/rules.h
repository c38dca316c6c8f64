// The steering rules. Each returns its own acceleration in m/s^2; move.h combines them.
#ifndef SHOAL_GLSL_RULES_H
#define SHOAL_GLSL_RULES_H

#include "neighbors.h"

#define PUSH_UNIT 3.81469727e-6f // 1 / PUSH_SCALE
#define MOST_PUSH 2.0f           // full pushes

FUNCTION float3 separation(Tank tank, Rules rules, Swimmer fish, Neighborhood near) {
    float3 push = scale3(to_float3(near.push), PUSH_UNIT);
    if (near.coincident > 0) {
        push = add3(push, random_direction(tank, fish.id, fish.step_number, PURPOSE_PART));
    }
    return scale3(limit3(push, MOST_PUSH), rules.separation);
}

// The mean of a sum of integers; zero for none.
FUNCTION float3 mean_of(int3 sum, int count) {
    return scale3(to_float3(sum), reciprocal(to_float(max_int(count, 1))));
}

FUNCTION float3 alignment(Senses senses, Rules rules, Swimmer fish, Neighborhood near) {
    // The fish's own velocity is rounded like the others', or it would be drawn to round values.
    int3 own = unpack_velocity(pack_velocity(fish.velocity, senses.velocity_scale));
    int3 excess = add_int3(near.velocity, make_int3(-own.x * near.aligned, -own.y * near.aligned,
                                                    -own.z * near.aligned));
    return scale3(mean_of(excess, near.aligned), rules.alignment);
}

FUNCTION float3 cohesion(Rules rules, Neighborhood near) {
    return scale3(mean_of(near.offset, near.cohered), rules.cohesion);
}

// Value noise in time. The clock is an integer, so it is as smooth after a year as at the start.
FUNCTION float3 wander(Tank tank, Rules rules, Swimmer fish) {
    uint now = random_bits(tank.seed, fish.id, 0u, PURPOSE_WANDER_CLOCK) +
               fish.step_number * rules.wander_rate;
    float3 from = random_vector(random_bits(tank.seed, fish.id, now >> 16, PURPOSE_WANDER));
    float3 to =
        random_vector(random_bits(tank.seed, fish.id, (now + 65536u) >> 16, PURPOSE_WANDER));
    precise float between = to_float(now & 65535u) * 1.52587891e-5f;
    return scale3(add3(from, scale3(subtract3(to, from), ease(between))), rules.wander);
}

FUNCTION float3 cruise(Rules rules, Build build, Swimmer fish) {
    precise float thrust = (build.cruise_speed * fish.traits.pace - fish.speed) * rules.cruise;
    return scale3(fish.heading, thrust);
}

FUNCTION float3 leveling(Rules rules, Swimmer fish) {
    precise float lift = -fish.velocity.y * rules.leveling;
    return make3(0.0f, lift, 0.0f);
}

#endif
