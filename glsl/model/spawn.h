// A place for a fish to start, or to start again after it was caught.
#ifndef SHOAL_GLSL_MODEL_SPAWN_H
#define SHOAL_GLSL_MODEL_SPAWN_H

#include "distance.h"

// At the start, a fish is placed even if only a thousandth of its volume is free.
#define SPAWN_TRIES 32768u

STRUCT(Spot) {
    int3 position;
    bool found;
};

FUNCTION int draw_between(uint bits, int low, int high) {
    return to_int(to_uint(low) + multiply_high(bits, to_uint(high) - to_uint(low) + 1u));
}

FUNCTION bool is_clear(SceneryRef env, Tank tank, int3 position, float fish_length) {
    precise float clearance = CLEARANCE * fish_length;
    bool clear = true;
    Vicinity near = vicinity_of(env, tank, position, zero3(), clearance);
    for (uint i = next_nearby(env, near, 0u); clear && i < tank.obstacle_count;
         i = next_nearby(env, near, i + 1u)) {
        Obstacle obstacle = obstacle_at(env, i);
        float3 offset = offset_between(tank, obstacle.center, position);
        clear = !may_be_within(obstacle, offset, clearance) ||
                surface_from(env, obstacle, offset).gap >= clearance;
    }
    return clear;
}

// Uniform over the spawn volume, outside the obstacles.
FUNCTION Spot find_spot(SceneryRef env, Tank tank, SpawnVolume spawn_volume, float fish_length,
                        uint id, uint moment, uint first_try, uint tries) {
    uint bits = random_bits(tank.seed, id, moment, PURPOSE_SPAWN_PLACE);
    precise float radius_squared = spawn_volume.radius * spawn_volume.radius;
    Spot spot = {spawn_volume.center, false};
    for (uint i = first_try; i < first_try + tries && !spot.found; i++) {
        spot.position = make_int3(
            draw_between(random_more(bits, 3u * i), spawn_volume.low.x, spawn_volume.high.x),
            draw_between(random_more(bits, 3u * i + 1u), spawn_volume.low.y, spawn_volume.high.y),
            draw_between(random_more(bits, 3u * i + 2u), spawn_volume.low.z, spawn_volume.high.z));
        float3 offset = offset_between(tank, spawn_volume.center, spot.position);
        spot.found = (spawn_volume.is_ball == 0u || dot3(offset, offset) <= radius_squared) &&
                     (!USES(FEATURE_OBSTACLES) || is_clear(env, tank, spot.position, fish_length));
    }
    return spot;
}

// Upright, with the nose along the velocity and the tail at a seeded point of its beat.
FUNCTION Body starting_body(Tank tank, Motion motion) {
    float3 heading = course_of(tank, motion, 0u).direction;
    float level = polar(make3(heading.x, 0.0f, heading.z)).size;
    float4 yaw = rotation_about(make3(0.0f, 1.0f, 0.0f), angle_of(heading.z, heading.x));
    float4 pitch = rotation_about(make3(-1.0f, 0.0f, 0.0f), angle_of(level, heading.y));
    uint beat = random_bits(tank.seed, motion.id, 0u, PURPOSE_SPAWN_PHASE) >> 16;
    precise float phase = to_float(beat) * 1.52587891e-5f;
    Body body = {renormalize(compose(yaw, pitch)), zero3(), phase};
    return body;
}

#endif
