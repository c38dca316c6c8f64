#version 430 core
// Sums a sample of the fish into the cells of ../model/coarse_grid.h. Which slot of the hash
// table a cell gets differs from run to run, and its sums do not.
#include "../model/coarse_grid.h"
#include "fetch.glsl"
#include "species.glsl"

layout(std430, binding = 0) buffer CoarseKeys { uint keys[]; };
layout(std430, binding = 1) buffer CoarseCells { CoarseSums cells[]; };

uint claim_slot(CoarseLevel level, uint key) {
    uint probe = scramble(key);
    uint found = atomicCompSwap(keys[coarse_slot(level, probe)], 0u, key);
    while (found != key && found != 0u) {
        found = atomicCompSwap(keys[coarse_slot(level, ++probe)], 0u, key);
    }
    return coarse_slot(level, probe);
}

void main() {
    if (is_past_end()) {
        return;
    }
    Motion motion = motion_at(item());
    for (int level = 0; level < COARSE_LEVELS; level++) {
        CoarseLevel own = coarse_level(species, level);
        CoarseSample seen = coarse_sample(species.tank, own, motion, step_number);
        if (seen.key == 0u) {
            break; // each level's sample lies within that of the level before
        }
        uint slot = USES(FEATURE_COARSE_HASH) ? claim_slot(own, seen.key) : coarse_cell_index(own, seen.cell);
        atomicAdd(cells[slot].places.x, seen.place.x);
        atomicAdd(cells[slot].places.y, seen.place.y);
        atomicAdd(cells[slot].places.z, seen.place.z);
        atomicAdd(cells[slot].count, 1);
    }
}
