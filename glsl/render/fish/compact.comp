#version 430 core
// Compacts the visible fish into one list of instances, sorted by LOD, and fills in the indirect commands.
// Each invocation takes one chunk of fish.
#include "../../dispatch.glsl"
#include "../layout.h"

layout(std140, binding = 0) uniform SpeciesDrawBlock { SpeciesDraw species_draw; };
layout(std430, binding = 0) buffer Visible { uint visible[]; }; // 0 for no mesh; reset to 0 here
layout(std430, binding = 1) readonly buffer Starts { uint starts[]; };
layout(std430, binding = 2) writeonly buffer Instances { uint instances[]; };
layout(std430, binding = 3) buffer DrawCommandsBlock { DrawCommands draw_commands[]; };

layout(location = 1) uniform uint rounds;
layout(location = 2) uniform uint round_size;

const uint MAX_GROUPS = 65534u;

uvec4 starts_of(uint chunk, uint chunks) {
    uvec4 at = species_draw.first_counter + chunk + uvec4(0u, 1u, 2u, 3u) * chunks;
    return uvec4(starts[at.x], starts[at.y], starts[at.z], starts[at.w]);
}

uint of_lod(uvec4 values, uint lod) {
    return lod < 2u ? (lod == 0u ? values.x : values.y) : (lod == 2u ? values.z : values.w);
}

void fill_in_commands(uint chunks) {
    for (uint turn = 0u; turn < rounds; turn++) {
        uint before = turn * round_size;
        uvec4 first = clamp(starts_of(0u, chunks), before, before + round_size) - before;
        uvec4 end = clamp(starts_of(chunks, chunks), before, before + round_size) - before;
        uint index = species_draw.number * rounds + turn;
        for (uint lod = 0u; lod < uint(MESH_LODS); lod++) {
            draw_commands[index].draws[lod].instance_count = of_lod(end - first, lod);
            draw_commands[index].draws[lod].base_instance = of_lod(first, lod);
        }
        draw_commands[index].pose_groups[0] = min((end.w - first.x + uint(GROUP_SIZE) - 1u) / uint(GROUP_SIZE), MAX_GROUPS);
    }
}

void main() {
    if (is_past_end()) {
        return;
    }
    uint chunks = (species_draw.count + CHUNK_SIZE - 1u) / CHUNK_SIZE;
    if (item() == 0u) {
        fill_in_commands(chunks);
    }
    uvec4 next = starts_of(item(), chunks);
    uvec4 end = starts_of(item() + 1u, chunks);
    uint first = species_draw.first_slot + item() * CHUNK_SIZE;
    for (uint rank = first; next != end && rank < first + CHUNK_SIZE; rank++) {
        uint entry = visible[rank];
        if (entry != 0u) {
            instances[of_lod(next, entry & 3u)] = entry - 8u;
            next += uvec4(equal(uvec4(entry & 3u), uvec4(0u, 1u, 2u, 3u)));
            visible[rank] = 0u;
        }
    }
}
