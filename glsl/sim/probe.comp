#version 430 core
// Sums and products whose results show how the driver rounds. host/sim/gpu/probe.c knows the answers.
#include "../dispatch.glsl"

layout(std430, binding = 0) buffer Operands { vec4 operands[]; };

void main() {
    if (!is_past_end()) {
        vec4 given = operands[item()];
        precise float result = given.x * given.y + given.z;
        operands[item()].w = result;
    }
}
