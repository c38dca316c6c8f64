#version 430 core
// Lists the roster's fish by tier, a chunk an invocation, and fills in the indirect calls.
#include "../dispatch.glsl"
#include "layout.h"

layout(std140, binding = 0) uniform BreedBlock { Breed breed; };
layout(std430, binding = 0) buffer Roster { uint roster[]; }; // 0 for none, as it is left again
layout(std430, binding = 1) readonly buffer Starts { uint starts[]; };
layout(std430, binding = 2) writeonly buffer Instances { uint instances[]; };
layout(std430, binding = 3) buffer OrdersBlock { uint blend_call[4]; Orders orders[]; };

const uint MOST_GROUPS = 65534u;

uvec4 starts_of(uint chunk, uint chunks) {
    uvec4 at = breed.first_counter + chunk + uvec4(0u, 1u, 2u, 3u) * chunks;
    return uvec4(starts[at.x], starts[at.y], starts[at.z], starts[at.w]);
}

void give_orders(uint chunks) {
    uvec4 first = starts_of(0u, chunks);
    uvec4 end = starts_of(chunks, chunks);
    for (int tier = 0; tier < MESH_TIERS; tier++) {
        orders[breed.number].draws[tier].instance_count = end[tier] - first[tier];
        orders[breed.number].draws[tier].base_instance = first[tier];
    }
    uint splats = starts[breed.first_counter + TIER_SPLAT * chunks + 1u] - end.w;
    orders[breed.number].splat_count = splats;
    orders[breed.number].splat_groups[0] = min((splats + uint(GROUP_SIZE) - 1u) / uint(GROUP_SIZE), MOST_GROUPS);
    atomicMax(blend_call[1], min(splats, 1u));
}

void main() {
    if (is_surplus()) {
        return;
    }
    uint chunks = (breed.count + CHUNK_SIZE - 1u) / CHUNK_SIZE;
    if (item() == 0u) {
        give_orders(chunks);
    }
    uvec4 next = starts_of(item(), chunks);
    uvec4 end = starts_of(item() + 1u, chunks);
    uint first = breed.first_slot + item() * CHUNK_SIZE;
    for (uint rank = first; next != end && rank < first + CHUNK_SIZE; rank++) {
        uint entry = roster[rank];
        if (entry != 0u) {
            instances[next[entry & 3u]++] = entry - 8u;
            roster[rank] = 0u;
        }
    }
}
