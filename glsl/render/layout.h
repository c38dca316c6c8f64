// The structs that the renderer shares with its shaders, laid out as in ../sim/layout.h.
#ifndef SHOAL_GLSL_RENDER_LAYOUT_H
#define SHOAL_GLSL_RENDER_LAYOUT_H

#include "../sim/portable.h"

// What the camera orbits. It is found on the GPU, so the host never learns where the fish are.
STRUCT(Focus) {
    int3 center;  // units
    float radius; // m
};
ASSERT_SIZE(Focus, 16)

// The host's half of the camera. It does not know the focus, so its lengths are in orbits: the
// focus is the origin, and the distance from it at which the camera circles is 1.
STRUCT(View) {
    float4 clip_from_orbit[4]; // by columns
    float3 eye;
    float orbit_per_radius; // an orbit in radii of the focus
    float3 forward;
    float time;   // s
    float3 right; // with `up`, from the middle of the picture to its edge, at 1 along `forward`
    float lag;    // how far the picture is behind the state, in steps from 0 to 1
    float3 up;
    float unit; // m
};
ASSERT_SIZE(View, 128)

#endif
