#version 430 core
// Finds one fish by its id, and puts it where the host says.
#include "../dispatch.glsl"
#include "../model/layout.h"

layout(location = 1) uniform uint id;
layout(location = 2) uniform ivec3 position;
layout(location = 3) uniform vec3 velocity;
layout(location = 4) uniform vec4 orientation;

layout(std430, binding = 0) buffer Motions { Motion motions[]; };
layout(std430, binding = 1) buffer Bodies { Body bodies[]; };

void main() {
    if (!is_past_end() && motions[item()].id == id) {
        motions[item()] = Motion(position, id, velocity, motions[item()].flags & ~FLAG_ABSENT);
        bodies[item()].orientation = orientation;
    }
}
