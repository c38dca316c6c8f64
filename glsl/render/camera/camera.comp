#version 430 core
// Places the camera for one frame.
#include "place_view.h"

layout(local_size_x = 1) in;

layout(std140, binding = 0) uniform ShotBlock { Shot shot; };
layout(std140, binding = 2) uniform EnvironmentBlock { Environment env; };

layout(std430, binding = 0) readonly buffer TrackingBlock { Tracking tracking; };
layout(std430, binding = 1) writeonly buffer Placed { View placed; };

void main() {
    View view = place_view(shot, tracking, env.lag, env.unit, env.scale);
    view.daylight = exp(env.dimming * (BALANCED_DEPTH * env.scale - max(view.surface, 0.0)));
#ifdef EMBEDDED
    view.exposure = env.exposure;
#else
    // As a camera does, it stops down toward the bright surface and opens up toward the deep.
    view.exposure = env.exposure * exp2(-1.0 * view.forward.y * abs(view.forward.y));
#endif
    view.across_sun = normalize(vec3(env.sun.y, -env.sun.x, 0.0));
    view.along_sun = cross(env.sun, view.across_sun);
    placed = view;
}
