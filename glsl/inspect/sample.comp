#version 430 core
// Copies every so many of a species' fish, for the host to measure their order.
#include "../dispatch.glsl"
#include "layout.h"

layout(location = 1) uniform uvec2 slots; // the first, and the stride

layout(std430, binding = 0) readonly buffer Motions { Motion motions[]; };
layout(std430, binding = 1) writeonly buffer Samples { Motion samples[]; };

void main() {
    if (!is_past_end()) {
        samples[item()] = motions[slots.x + item() * slots.y];
    }
}
