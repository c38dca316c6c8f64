#version 430 core
// Fills a buffer with one value, four words an invocation.
#include "../dispatch.glsl"

layout(location = 1) uniform uint value;

layout(std430, binding = 0) writeonly buffer Counts { uvec4 counts[]; };

void main() {
    if (!is_past_end()) {
        counts[item()] = uvec4(value);
    }
}
