#version 430 core
// Gives each tile room for its splats in the list, cuts a dense tile into batches, and fills in the indirect
// commands. An invocation has one tile of one species, and replaces its count by its place in the list.
#include "../../dispatch.glsl"
#include "../layout.h"

layout(std140, binding = 0) uniform SpeciesDrawBlock { SpeciesDraw species_draw; };
layout(std430, binding = 0) buffer Tiles { uint tiles[]; };
layout(std430, binding = 1) writeonly buffer Batches { SplatBatch batches[]; };
layout(std430, binding = 2) buffer SplatCommandsBlock { uint blend_command[4]; SplatCommands commands[]; };

const uint MAX_GROUPS = 65534u;

uint place_sparse(uint count) {
    uint before = atomicAdd(commands[species_draw.number].sparse_count, count);
    uint groups = (before + count + uint(GROUP_SIZE) - 1u) / uint(GROUP_SIZE);
    atomicMax(commands[species_draw.number].sparse_groups[0], min(groups, MAX_GROUPS));
    atomicMax(commands[species_draw.number].sparse_groups[1], (groups + MAX_GROUPS - 1u) / MAX_GROUPS);
    return species_draw.first_slot + before;
}

uint place_dense(uint tile, uint count) {
    uint end = species_draw.first_slot + species_draw.count - atomicAdd(commands[species_draw.number].dense_count, count);
    uint parts = (count + MAX_BATCH_SPLATS - 1u) / MAX_BATCH_SPLATS;
    uint before = atomicAdd(commands[species_draw.number].batch_count, parts);
    atomicMax(commands[species_draw.number].dense_groups[0], min(before + parts, MAX_GROUPS));
    for (uint part = 0u; part < parts; part++) {
        uint first = end - count + part * MAX_BATCH_SPLATS;
        batches[species_draw.first_batch + before + part] = SplatBatch(tile, count, first, min(first + MAX_BATCH_SPLATS, end));
    }
    return end - count;
}

void main() {
    uint count = is_past_end() ? 0u : tiles[species_draw.first_tile + item()];
    if (count == 0u) {
        return;
    }
    atomicMax(blend_command[1], 1u);
    if (count < MIN_DENSE_SPLATS) {
        tiles[species_draw.first_tile + item()] = place_sparse(count);
    } else {
        tiles[species_draw.first_tile + item()] = place_dense(item(), count);
    }
}
