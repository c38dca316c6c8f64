#version 430 core
// Zeroes counters, four an invocation.
#include "../dispatch.glsl"

layout(std430, binding = 0) writeonly buffer Counts { uvec4 counts[]; };

void main() {
    if (!is_surplus()) {
        counts[item()] = uvec4(0u);
    }
}
