// Steering clear of a soft tank's walls, and of the far edge of open water.
#ifndef SHOAL_GLSL_WALLS_H
#define SHOAL_GLSL_WALLS_H

#include "swimmer.h"

#define WALL_LENGTHS 15.0f    // the margin is this many lengths ...
#define WALL_TURNS 4.0f       // ... and this many turning radii,
#define WALL_MOST_SHARE 0.75f // but no more than this share of the way to the middle
#define WALL_TURN_GAIN 2.0f   // times the tightest turn, heading straight into a wall from on it
#define WALL_PUSH_GAIN 2.0f   // the same, whatever the heading
#define WALL_SIDE_BIAS 0.015625f
#define LEAST_TURN_RATE 0.01f // keeps a turning radius finite

// 0 outside the margin and growing to 1 at the wall, signed toward the middle.
FUNCTION float wall_pressure(int position, int half_size, float unit, float margin) {
    precise float gap = to_float(half_size - max_int(position, -position)) * unit;
    precise float room = WALL_MOST_SHARE * to_float(max_int(half_size, 1)) * unit;
    precise float inside = 1.0f - gap * reciprocal(min_float(margin, room));
    precise float depth = max_float(inside, 0.0f);
    precise float pressure = depth * depth;
    return position > 0 ? -pressure : (position < 0 ? pressure : 0.0f);
}

// A direction to turn in when a wall gives none: level where possible, and in a planar world's
// plane.
FUNCTION float3 turning_side(Tank tank, Swimmer fish) {
    float3 axis = subtract3(make3(1.0f, 1.0f, 1.0f), tank.freedom);
    if (axis.x == 0.0f && axis.y == 0.0f && axis.z == 0.0f) {
        axis = make3(0.125f, 1.0f, 0.0f);
    }
    return scale3(cross3(axis, fish.heading), (fish.id & 1u) == 0u ? 1.0f : -1.0f);
}

STRUCT(Avoidance) {
    float3 force;
    float urgency; // from 0 to 1: the share by which the other rules give way
};

FUNCTION Avoidance walls(Tank tank, Build build, Swimmer fish) {
    precise float own_rate = build.turn_rate * fish.traits.agility;
    precise float turn_rate = max_float(own_rate, LEAST_TURN_RATE);
    precise float margin =
        WALL_LENGTHS * build.fish_length + WALL_TURNS * fish.speed * reciprocal(turn_rate);
    float3 pressure =
        flush3(make3(wall_pressure(fish.position.x, tank.half_size.x, tank.unit, margin),
                     wall_pressure(fish.position.y, tank.half_size.y, tank.unit, margin),
                     wall_pressure(fish.position.z, tank.half_size.z, tank.unit, margin)));

    // Leaving one wall does not excuse nearing another, so each axis counts by itself.
    float3 leaving = multiply3(pressure, fish.heading);
    precise float threat =
        -(min_float(leaving.x, 0.0f) + min_float(leaving.y, 0.0f) + min_float(leaving.z, 0.0f));

    // A push alone would only brake a fish that meets a wall head on. This turns it.
    precise float bias = WALL_SIDE_BIAS * threat;
    float3 aside = add3(across3(pressure, fish.heading), scale3(turning_side(tank, fish), bias));
    precise float turn = WALL_TURN_GAIN * flush(threat);
    float3 steer = add3(scale3(polar(aside).direction, turn), scale3(pressure, WALL_PUSH_GAIN));

    precise float tightest = fish.speed * turn_rate;
    Avoidance result = {scale3(flush3(steer), tightest), min_float(turn, 1.0f)};
    return result;
}

#endif
