#version 430 core
// Places the camera for one frame.
#include "place_view.h"

layout(local_size_x = 1) in;

layout(std140, binding = 0) uniform ShotBlock { Shot shot; };
layout(std140, binding = 2) uniform EnvironmentBlock { Environment env; };

layout(std430, binding = 0) readonly buffer TrackingBlock { Tracking tracking; };
layout(std430, binding = 1) writeonly buffer Placed { View placed; };

void main() {
    placed = place_view(shot, tracking, env.lag, env.unit, env.scale);
}
