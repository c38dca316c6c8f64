#version 430 core
// Replaces each value by the sum of all before it, given that sum for the start of each block.
#include "block.glsl"

layout(location = 1) uniform uint run_count;
layout(location = 2) uniform uint rounds; // over 1 only where a single work group takes all blocks

layout(std430, binding = 0) buffer Values { uvec4 values[]; };
layout(std430, binding = 1) readonly buffer BlockStarts { uint block_starts[]; };

shared uint block_total;

// Returns the sum up to the block's end.
uint scan_block(uint index, uint start) {
    uvec4 run[QUADS_PER_RUN];
    uint own = 0u;
    for (uint i = 0u; i < QUADS_PER_RUN; i++) {
        run[i] = index < run_count ? values[index * QUADS_PER_RUN + i] : uvec4(0u);
        own += sum_of(run[i]);
    }
    uint before = start + sum_through(own) - own;
    for (uint i = 0u; i < QUADS_PER_RUN; i++) {
        uvec4 quad = run[i];
        if (index < run_count) {
            values[index * QUADS_PER_RUN + i] =
                before + uvec4(0u, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z);
        }
        before += sum_of(quad);
    }
    return before;
}

void main() {
    uint start = block_starts[block()];
    for (uint i = 0u; i < rounds; i++) {
        uint end = scan_block(item() + i * uint(GROUP_SIZE), start);
        if (gl_LocalInvocationID.x == uint(GROUP_SIZE) - 1u) {
            block_total = end;
        }
        memoryBarrierShared();
        barrier();
        start = block_total;
        barrier();
    }
}
