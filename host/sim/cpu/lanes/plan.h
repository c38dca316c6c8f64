// Which records each fish of a batch must search, worked out with a fish in each lane.
#ifndef SHOAL_SIM_CPU_PLAN_H
#define SHOAL_SIM_CPU_PLAN_H

#include "sim/cpu/lanes/lanes.h"
#include "sim/cpu/lanes/sift.h"

#include "glsl/model/grid.h"
#include "glsl/model/neighbors.h"

enum { ROWS_ACROSS = 3, MAX_ROWS = ROWS_ACROSS * ROWS_ACROSS };

typedef uint32_t Words[BATCH_SIZE];

// A row's first chunk of records. Few rows have more.
typedef struct {
    _Alignas(64) Words first; // as it would be listed
    Words wanted;             // a bit for each record of the chunk
    Words viewpoint[3];       // in rough pairs
    Words has_more;
    Words cell[3], cell_count; // all of the row
} Row;

typedef struct {
    Row rows[MAX_ROWS];
    Words gaze[3], cone, inverse_room; // an Eye
    Words beyond[3];  // the fish's position, moved across the nearer seam of each axis
    Words candidates; // in the rows' first spans
    Words is_split;   // whether any row has a second span
    int row_count;
    uint32_t rounding; // the same for every Eye
} Plan;

void OWN(plan)(Plan *restrict plan, const Bins *bins, const Batch *restrict batch,
               const Relation *relation);

FUNCTION int3 axes_at(const Words axes[3], size_t i) {
    return make_int3((int)axes[0][i], (int)axes[1][i], (int)axes[2][i]);
}

FUNCTION int3 rough_pairs(Grid grid, int3 position) {
    return make_int3(rough_pair(position.x, grid.rough_shift),
                     rough_pair(position.y, grid.rough_shift),
                     rough_pair(position.z, grid.rough_shift));
}

// A bit for each of the first `count` records of a chunk, but for the one at `own`.
FUNCTION uint32_t wanted_of(uint32_t count, uint32_t own) {
    uint32_t within = count < CHUNK_LENGTH ? (1U << (count % CHUNK_LENGTH)) - 1 : UINT32_MAX;
    return within & ~(own < CHUNK_LENGTH ? 1U << (own % CHUNK_LENGTH) : 0);
}

#endif
