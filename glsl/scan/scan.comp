#version 430 core
// Replaces each value by the sum of all before it, given that sum for the start of each block.
#include "block.glsl"

layout(std430, binding = 0) buffer Values { uvec4 values[]; };
layout(std430, binding = 1) readonly buffer BlockStarts { uint block_starts[]; };

void main() {
    uvec4 run[QUADS_PER_RUN];
    uint own = 0u;
    for (uint i = 0u; i < QUADS_PER_RUN; i++) {
        run[i] = is_surplus() ? uvec4(0u) : values[item() * QUADS_PER_RUN + i];
        own += sum_of(run[i]);
    }
    uint before = block_starts[block()] + sum_through(own) - own;
    if (is_surplus()) {
        return;
    }
    for (uint i = 0u; i < QUADS_PER_RUN; i++) {
        uvec4 quad = run[i];
        values[item() * QUADS_PER_RUN + i] =
            before + uvec4(0u, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z);
        before += sum_of(quad);
    }
}
