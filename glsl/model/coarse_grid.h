// The coarse grid, from which a fish can sense its species far beyond its neighbors.
//
// In each step, a sample of the species is deposited in cells of two sizes. A cell holds a count
// and the sum of the positions within it. The cells drift from step to step, so that no lattice
// shows in the school. A large tank stores only the occupied cells, in a hash table with linear
// probing.
#ifndef SHOAL_GLSL_MODEL_COARSE_GRID_H
#define SHOAL_GLSL_MODEL_COARSE_GRID_H

#include "swimmer.h"

// A coordinate counts cells, with so many steps to each.
#define COARSE_BITS 8
#define COARSE_STEPS 256

// Indexed by a variable, the whole of `species` would be copied to memory on NVIDIA's cards.
FUNCTION CoarseLevel coarse_level(Species species, int level) {
    return level == 0 ? species.coarse_levels[0] : species.coarse_levels[1];
}

#if COARSE_LEVELS != 2
#error coarse_level chooses between two levels
#endif

FUNCTION int coarse_coordinate(int position, int half_size, int scale, uint drift) {
    uint coordinate = multiply_high(to_uint(position) + to_uint(half_size), to_uint(scale));
    return half_size > 0 ? to_int(coordinate + (drift & 255u)) : COARSE_STEPS / 2;
}

FUNCTION int3 coarse_coordinates(int3 half_size, int3 scale, int3 position, uint step_number) {
    return make_int3(coarse_coordinate(position.x, half_size.x, scale.x, 7u * step_number),
                     coarse_coordinate(position.y, half_size.y, scale.y, 5u * step_number),
                     coarse_coordinate(position.z, half_size.z, scale.z, 11u * step_number));
}

// A cell is at most one period out, except where the mask alone does the work.
FUNCTION uint wrap_cell(int cell, int period) {
    return to_uint(cell + (cell < 0 ? period : 0) - (cell >= period ? period : 0)) & 1023u;
}

// Never 0, which marks an empty slot.
FUNCTION uint coarse_cell_key(CoarseLevel level, int3 cell) {
    int3 period = level.period;
    return level.tag | wrap_cell(cell.z, period.z) << 20 | wrap_cell(cell.y, period.y) << 10 |
           wrap_cell(cell.x, period.x);
}

// Without FEATURE_COARSE_HASH, a backend may keep every cell, in this order.
FUNCTION uint coarse_cell_index(CoarseLevel level, int3 cell) {
    int3 period = level.period;
    uint row = wrap_cell(cell.z, period.z) * to_uint(period.y) + wrap_cell(cell.y, period.y);
    return level.first_cell + row * to_uint(period.x) + wrap_cell(cell.x, period.x);
}

// A key's probes count up from its hash. The table is never full.
FUNCTION uint coarse_slot(CoarseLevel level, uint probe) {
    return level.first_slot + (probe & level.slot_mask);
}

// What one fish adds to one level.
STRUCT(CoarseSample) {
    uint key; // 0 if it is not in that level's sample
    int3 cell, place;
};

FUNCTION CoarseSample coarse_sample(Tank tank, CoarseLevel level, Motion motion, uint step_number) {
    CoarseSample result = {0u, make_int3(0, 0, 0), make_int3(0, 0, 0)};
    uint draw = random_bits(tank.seed, motion.id, 0u, PURPOSE_COARSE);
    if (draw <= level.sampled_below && !is_absent(motion)) {
        int3 at = coarse_coordinates(tank.half_size, level.scale, motion.position, step_number);
        result.cell = make_int3(at.x >> COARSE_BITS, at.y >> COARSE_BITS, at.z >> COARSE_BITS);
        result.key = coarse_cell_key(level, result.cell);
        result.place = make_int3(at.x & (COARSE_STEPS - 1), at.y & (COARSE_STEPS - 1),
                                 at.z & (COARSE_STEPS - 1));
    }
    return result;
}

#endif
