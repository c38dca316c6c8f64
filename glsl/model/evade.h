// Turning away from walls, obstacles and the edge of a home, which all act on a fish as a Pressure.
#ifndef SHOAL_GLSL_MODEL_EVADE_H
#define SHOAL_GLSL_MODEL_EVADE_H

#include "swimmer.h"

#define EVADE_TURN_GAIN 2.0f // times the tightest turn, heading straight into full pressure
#define EVADE_PUSH_GAIN 2.0f // the same, whatever the heading
#define EVADE_SIDE_BIAS 0.015625f
#define MIN_TURN_RATE 0.01f // keeps a turning radius finite
#define MAX_DRIFT 2.0f      // times the fish's own speed

STRUCT(Pressure) {
    float3 push;  // toward open water; about 1 at contact
    float threat; // how much of it the fish is moving against
};

FUNCTION Pressure no_pressure() {
    Pressure none = {zero3(), 0.0f};
    return none;
}

FUNCTION float turning_radius(Swimmer fish) {
    precise float radius = fish.speed * reciprocal(max_float(fish.turn_rate, MIN_TURN_RATE));
    return radius;
}

// The fish's velocity relative to something that the water flows past at `flow`, divided by its
// speed.
FUNCTION float3 course_in(Swimmer fish, float3 flow) {
    float3 drift = scale3(flow, reciprocal(max_float(fish.speed, MIN_SPEED)));
    return add3(fish.heading, limit3(drift, MAX_DRIFT));
}

STRUCT(Avoidance) {
    float3 force;
    float urgency; // from 0 to 1: the share by which rules of lower priority are weakened
};

FUNCTION Avoidance evade(Tank tank, Swimmer fish, Pressure pressure) {
    // A push alone would only brake a fish that meets a wall head on. This turns it.
    precise float bias = EVADE_SIDE_BIAS * flush(pressure.threat);
    float3 aside =
        add_scaled3(across3(pressure.push, fish.heading), turning_side(tank, fish), bias);
    precise float turn = EVADE_TURN_GAIN * flush(pressure.threat);
    float3 steer =
        add_scaled3(scale3(polar(aside).direction, turn), pressure.push, EVADE_PUSH_GAIN);

    precise float tightest = fish.speed * max_float(fish.turn_rate, MIN_TURN_RATE);
    Avoidance result = {scale3(flush3(steer), tightest), min_float(turn, 1.0f)};
    return result;
}

// ---- A soft tank's walls, and the far edge of open water ----

#define WALL_LENGTHS 15.0f   // the margin is this many lengths ...
#define WALL_TURNS 4.0f      // ... and this many turning radii,
#define WALL_MAX_SHARE 0.75f // but no more than this share of the way to the middle

// 0 outside the margin and growing to 1 at the wall, signed toward the middle.
FUNCTION float wall_pressure(int position, int half_size, float unit, float margin) {
    precise float gap = to_float(half_size - max_int(position, -position)) * unit;
    precise float room = WALL_MAX_SHARE * to_float(max_int(half_size, 1)) * unit;
    precise float inside = 1.0f - gap * reciprocal(min_float(margin, room));
    precise float depth = max_float(inside, 0.0f);
    precise float pressure = depth * depth;
    return position > 0 ? -pressure : (position < 0 ? pressure : 0.0f);
}

FUNCTION Pressure walls(Tank tank, SwimParams swim, Swimmer fish) {
    if (is_periodic(tank)) {
        return no_pressure();
    }
    precise float margin = WALL_LENGTHS * swim.fish_length + WALL_TURNS * turning_radius(fish);
    float3 push =
        flush3(make3(wall_pressure(fish.position.x, tank.half_size.x, tank.unit, margin),
                     wall_pressure(fish.position.y, tank.half_size.y, tank.unit, margin),
                     wall_pressure(fish.position.z, tank.half_size.z, tank.unit, margin)));

    // Each axis counts by itself, so that leaving one wall does not cancel approaching another.
    float3 leaving = multiply3(push, course_in(fish, tank.current));
    precise float threat =
        -(min_float(leaving.x, 0.0f) + min_float(leaving.y, 0.0f) + min_float(leaving.z, 0.0f));
    Pressure pressure = {push, threat};
    return pressure;
}

#endif
