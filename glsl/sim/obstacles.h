// Steering clear of obstacles, and round them.
#ifndef SHOAL_GLSL_OBSTACLES_H
#define SHOAL_GLSL_OBSTACLES_H

#include "distance.h"
#include "lures.h"

#define OBSTACLE_LENGTHS 4.0f // the margin is this many lengths ...
#define OBSTACLE_TURNS 3.0f   // ... and this many turning radii
#define LOOK_AHEAD 0.5f       // of the margin ...
#define LOOK_MOST_SHARE 0.75f // ... but of the way to the surface, so never through a thin wall
#define DETOUR_RANGE 2.0f     // margins
#define DETOUR_SHARPNESS 3.0f
#define DETOUR_HUG 0.5f // of a lure's pull

STRUCT(Surroundings) {
    Pressure pressure;
    float3 barrier; // the normals of what stands between the fish and its lure, by how surely
};

FUNCTION Pressure add_obstacle(Pressure pressure, Sea sea, Tank tank, Swimmer fish,
                               Obstacle obstacle, float3 offset, Surface here, float margin) {
    float3 course = course_in(fish, subtract3(tank.current, obstacle.velocity));
    precise float far = LOOK_AHEAD * margin;
    precise float free = LOOK_MOST_SHARE * max_float(here.gap, 0.0f);
    float3 look = scale3(limit3(course, 1.0f), flush(min_float(far, free)));
    Surface ahead = surface_from(sea, obstacle, add3(offset, look));

    precise float inside = 1.0f - min_float(here.gap, ahead.gap) * reciprocal(margin);
    float depth = clamp_float(inside, 0.0f, 1.0f);
    precise float strength = 0.5f * depth * depth;
    float3 push =
        flush3(multiply3(scale3(add3(here.normal, ahead.normal), flush(strength)), tank.freedom));
    precise float threat = pressure.threat + max_float(-dot3(push, course), 0.0f);
    Pressure sum = {add3(pressure.push, push), threat};
    return sum;
}

// A lure is behind an obstacle if the surface nearest to it faces the other way.
FUNCTION float3 barrier_of(Sea sea, Obstacle obstacle, float3 lure_offset, Surface here,
                           float range) {
    float3 far_side = surface_from(sea, obstacle, lure_offset).normal;
    precise float behind = -DETOUR_SHARPNESS * dot3(here.normal, far_side);
    precise float close = 2.0f - 2.0f * here.gap * reciprocal(range);
    precise float sureness =
        flush(clamp_float(behind, 0.0f, 1.0f)) * clamp_float(close, 0.0f, 1.0f);
    return scale3(here.normal, flush(sureness));
}

// Pressures add up, so in the crease between two obstacles a fish feels both and not each in turn.
FUNCTION Surroundings obstacles(Sea sea, Species species, Swimmer fish, Surroundings around,
                                Longing longing) {
    Tank tank = species.tank;
    precise float margin =
        OBSTACLE_LENGTHS * species.build.fish_length + OBSTACLE_TURNS * turning_radius(fish);
    precise float range = DETOUR_RANGE * margin;

    for (uint i = 0u; i < tank.obstacle_count; i++) {
        Obstacle obstacle = sea_obstacle(sea, i);
        float3 offset = offset_between(tank, obstacle.center, fish.position);
        if (!may_be_within(obstacle, offset, range)) {
            continue;
        }
        Surface here = surface_from(sea, obstacle, offset);
        around.pressure =
            add_obstacle(around.pressure, sea, tank, fish, obstacle, offset, here, margin);
        if (longing.strongest > 0.0f && obstacle.form != FORM_GROUND) {
            around.barrier = add3(
                around.barrier, barrier_of(sea, obstacle, add3(offset, longing.way), here, range));
        }
    }
    return around;
}

// Drawn straight at a lure behind a wall, fish would mill at the nearest point of it forever.
// Drawn only to the wall, they swim along it until they come round its end.
FUNCTION Longing detour(Longing longing, float3 barrier) {
    Polar blocked = polar(barrier);
    float share = min_float(blocked.size, 1.0f);
    precise float rest = 1.0f - share;
    precise float hug = -DETOUR_HUG * share * polar(longing.force).size;
    precise float urgency = longing.urgency * rest;
    longing.force = add_scaled3(scale3(longing.force, rest), blocked.direction, flush(hug));
    longing.urgency = urgency;
    return longing;
}

#endif
