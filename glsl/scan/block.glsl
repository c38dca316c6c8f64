// An invocation takes a run of 16 values, as four uvec4, and a work group takes a block of runs.
#include "../dispatch.glsl"

#define QUADS_PER_RUN 4u

shared uint partial_sums[GROUP_SIZE];

uint sum_of(uvec4 quad) {
    return quad.x + quad.y + quad.z + quad.w;
}

uint block() {
    return item() / uint(GROUP_SIZE);
}

// The sum of `own` over this invocation and all before it in the group. Every invocation must
// call this, surplus ones too, because of the barriers.
uint sum_through(uint own) {
    uint lane = gl_LocalInvocationID.x;
    for (uint reach = 1u; reach < uint(GROUP_SIZE); reach *= 2u) {
        partial_sums[lane] = own;
        memoryBarrierShared();
        barrier();
        own += lane >= reach ? partial_sums[lane - reach] : 0u;
        barrier();
    }
    return own;
}
