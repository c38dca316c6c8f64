// Which cell a fish is in, and which cells it must search.
//
// A cell is one radius high and deep, and a quarter of one long in x. Cells that follow one
// another in x are consecutive buckets, so after sorting each row of cells is one run of
// records. A fish visits the 3 x 3 rows around it, each clipped to its search sphere.
//
// A large tank has more cells than buckets, so far-apart cells share one, as in Teschner et al.,
// "Optimized spatial hashing for collision detection of deformable objects" (2003). That costs a
// few candidates and never gives a wrong neighbor, since records hold whole positions.
#ifndef SHOAL_GLSL_MODEL_GRID_H
#define SHOAL_GLSL_MODEL_GRID_H

#include "arithmetic.h"
#include "layout.h"
#include "random.h"

// Grid coordinates count cells, with this many bits of fraction. Each is under 2 too low.
#define CELL_BITS 10
#define GRID_SLACK 3

FUNCTION int axis_coordinate(GridAxis axis, int position) {
    return to_int(multiply_high(to_uint(position) + axis.half_size, axis.scale));
}

FUNCTION int3 grid_coordinates(Grid grid, int3 position) {
    return make_int3(axis_coordinate(grid.x, position.x), axis_coordinate(grid.y, position.y),
                     axis_coordinate(grid.z, position.z));
}

// Within the grid's own stretch of the table.
FUNCTION uint local_bucket(Grid grid, int x, int y, int z) {
    return (to_uint(x) + to_uint(y) * grid.y.stride + to_uint(z) * grid.z.stride) &
           grid.bucket_mask;
}

FUNCTION uint bucket_of(Grid grid, Motion motion) {
    int3 at = grid_coordinates(grid, motion.position);
    uint bucket = local_bucket(grid, at.x >> CELL_BITS, at.y >> CELL_BITS, at.z >> CELL_BITS);
    return (motion.flags & FLAG_ABSENT) != 0u ? grid.absent_bucket : grid.first_bucket + bucket;
}

// Cells from `first` to `last`. In a wrapping tank they may lie beyond a seam.
STRUCT(Interval) {
    int first, last;
};

FUNCTION Interval cells_within(GridAxis axis, int coordinate, int reach) {
    int beyond = USES(FEATURE_WRAPS) && axis.period != 0u ? axis.cells : 0;
    Interval cells = {max_int((coordinate - reach) >> CELL_BITS, -beyond),
                      min_int((coordinate + reach) >> CELL_BITS, axis.cells - 1 + beyond)};
    return cells;
}

// The squared distance to a cell as a share of the search radius's, never overestimated.
FUNCTION float gap_to(GridAxis axis, int coordinate, int cell) {
    int below = cell * (1 << CELL_BITS) - coordinate;
    int gap = max_int(max_int(below - GRID_SLACK, -(1 << CELL_BITS) - GRID_SLACK - below), 0);
    precise float share = to_float(gap) * axis.inverse_reach;
    precise float square = share * share;
    return square;
}

// The cells of one row that the search sphere touches; none if `first` > `last`.
FUNCTION Interval clip_row(Grid grid, int3 at, float gap_y, float gap_z) {
    precise float left_over = 1.0f - gap_y - gap_z;
    precise float chord = max_float(left_over, 0.0f);
    precise float reach = chord * rough_inverse_root(chord) * to_float(grid.x.reach);
    Interval row = cells_within(grid.x, at.x, min_int(to_int(reach) + GRID_SLACK, grid.x.reach));
    row.last = left_over < 0.0f ? row.first - 1 : row.last;
    return row;
}

// A seam is where a wrapping tank joins itself. A search can reach only the nearer seam of each
// axis.
STRUCT(Seams) {
    int3 viewpoint; // the searcher's position, moved across it
    int3 cells;     // to add to a cell, to bring it back into the tank
};

FUNCTION int across_seam(GridAxis axis, int position) {
    return to_int(position < 0 ? to_uint(position) + axis.period : to_uint(position) - axis.period);
}

FUNCTION Seams seams_near(Grid grid, int3 position) {
    Seams seams = {make_int3(across_seam(grid.x, position.x), across_seam(grid.y, position.y),
                             across_seam(grid.z, position.z)),
                   make_int3(position.x < 0 ? grid.x.cells : -grid.x.cells,
                             position.y < 0 ? grid.y.cells : -grid.y.cells,
                             position.z < 0 ? grid.z.cells : -grid.z.cells)};
    return seams;
}

FUNCTION bool is_beyond_seam(GridAxis axis, int cell) {
    return USES(FEATURE_WRAPS) && to_uint(cell) >= to_uint(axis.cells);
}

// Consecutive buckets whose fish are all seen from one place.
STRUCT(Span) {
    int3 viewpoint; // the searcher's position, moved across the seams that lie between
    uint bucket;
    int cells;
};

// The longest span that starts at a cell: up to `most` cells, a seam, or the table's end.
FUNCTION Span span_from(Grid grid, int3 position, Seams seams, int3 cell, int most) {
    bool over_x = is_beyond_seam(grid.x, cell.x);
    bool over_y = is_beyond_seam(grid.y, cell.y);
    bool over_z = is_beyond_seam(grid.z, cell.z);
    int x = cell.x + (over_x ? seams.cells.x : 0);
    uint bucket = local_bucket(grid, x, cell.y + (over_y ? seams.cells.y : 0),
                               cell.z + (over_z ? seams.cells.z : 0));
    Span span = {make_int3(over_x ? seams.viewpoint.x : position.x,
                           over_y ? seams.viewpoint.y : position.y,
                           over_z ? seams.viewpoint.z : position.z),
                 grid.first_bucket + bucket,
                 min_int(most, min_int(grid.x.cells - x, to_int(grid.bucket_mask - bucket) + 1))};
    return span;
}

// A wrapping tank under three radii across is a single cell on that axis, and there each
// candidate needs its own choice of image. host/sim/model/layers.c sees that nothing overflows.
FUNCTION int fold_offset(GridAxis axis, int offset) {
    int half_period = to_int(axis.fold);
    int shift = offset >= half_period ? -half_period : (offset < -half_period ? half_period : 0);
    return offset + 2 * shift;
}

FUNCTION bool grid_folds(Grid grid) {
    return USES(FEATURE_WRAPS) && (grid.x.fold | grid.y.fold | grid.z.fold) != 0u;
}

// Wraps around instead of overflowing, which leaves a far fish far.
FUNCTION int units_between(int from, int to) {
    return to_int(to_uint(to) - to_uint(from));
}

FUNCTION int3 offset_to(Grid grid, bool folds, int3 viewpoint, int3 other) {
    int3 offset =
        make_int3(units_between(viewpoint.x, other.x), units_between(viewpoint.y, other.y),
                  units_between(viewpoint.z, other.z));
    if (USES(FEATURE_WRAPS) && folds) {
        offset = make_int3(fold_offset(grid.x, offset.x), fold_offset(grid.y, offset.y),
                           fold_offset(grid.z, offset.z));
    }
    return offset;
}

// An overfull bucket puts a sample of about Grid.sample_size fish first, and crowded fish look at
// those alone. Arrival order plays no part in who is in it.
FUNCTION bool is_sampled(Grid grid, uint seed, uint id, uint step_number, uint bucket_size) {
    return multiply_high(random_bits(seed, id, step_number, PURPOSE_SAMPLE), bucket_size) <
           grid.sample_size;
}

// An overfull bucket spans more than sample_size slots, so its first slot leads to a pair of
// counters of its own: how many of its fish are in the sample, and then how many are not.
FUNCTION uint sample_counter(Grid grid, uint first_slot) {
    return grid.first_counter +
           ((first_slot - grid.first_slot) >> lowest_bit(grid.sample_size)) * 2u;
}

#endif
