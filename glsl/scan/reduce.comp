#version 430 core
// The sum of each block.
#include "block.glsl"

layout(std430, binding = 0) readonly buffer Values { uvec4 values[]; };
layout(std430, binding = 1) writeonly buffer BlockSums { uint block_sums[]; };

void main() {
    uint own = 0u;
    if (!is_past_end()) {
        for (uint i = 0u; i < QUADS_PER_RUN; i++) {
            own += sum_of(values[item() * QUADS_PER_RUN + i]);
        }
    }
    uint total = sum_through(own);
    if (gl_LocalInvocationID.x == uint(GROUP_SIZE) - 1u) {
        block_sums[block()] = total;
    }
}
