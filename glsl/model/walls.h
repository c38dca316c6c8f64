// Steering clear of a soft tank's walls, and of the far edge of open water.
#ifndef SHOAL_GLSL_MODEL_WALLS_H
#define SHOAL_GLSL_MODEL_WALLS_H

#include "evade.h"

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

    // Leaving one wall does not excuse nearing another, so each axis counts by itself.
    float3 leaving = multiply3(push, course_in(fish, tank.current));
    precise float threat =
        -(min_float(leaving.x, 0.0f) + min_float(leaving.y, 0.0f) + min_float(leaving.z, 0.0f));
    Pressure pressure = {push, threat};
    return pressure;
}

#endif
