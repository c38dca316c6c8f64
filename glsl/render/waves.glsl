// One tile of the sea's surface: a sum of waves that repeats in space and in time.
#include "frame.glsl"

#ifndef RIPPLE_SIDE
#define RIPPLE_SIDE 128
#define PHOTON_SIDE 256
#endif

layout(std430, binding = 0) buffer Photons { uint photons[]; };

const float PHOTON_UNITS = 256.0;
const float TAU = 6.2831853;
const vec2 CRESTS[] = vec2[](vec2(3, 1), vec2(-1, 4), vec2(4, -3), vec2(-5, -2), vec2(2, 6),
                             vec2(-6, 4), vec2(7, 3), vec2(-2, -8), vec2(9, -4), vec2(-8, -7),
                             vec2(4, 11), vec2(-12, 3)); // across the tile, in x and in z

// At a place from 0 to 1. Each wave bends light about equally, and short ones beat faster.
vec2 slope_at(vec2 place) {
    vec2 slope = vec2(0.0);
    for (int i = 0; i < CRESTS.length(); i++) {
        float crests = length(CRESTS[i]);
        float beats = floor(11.0 * sqrt(crests)) + float(i % 3);
        float phase = dot(CRESTS[i], place) - beats * env.time / WATER_PERIOD + 0.381966 * float(i * i);
        slope += CRESTS[i] / (crests * crests) * cos(TAU * fract(phase));
    }
    return slope;
}

int texel_at(ivec2 at) {
    at &= RIPPLE_SIDE - 1;
    return at.y * RIPPLE_SIDE + at.x;
}
