// Counting the candidates that the grid offers each fish, which settles whether it is crowded. The
// count is of the fish's own clipped rows, as on the gpu, whatever its tile goes on to test.
#include "sim/cpu/lanes/search.h"

// Counts stop here, which is past every limit.
static const uint32_t MOST = 1U << 30;

// What is left to count of one row for each fish.
typedef struct {
    _Alignas(64) Words cell[3];
    Words cell_count;
    Words first_bucket, end_bucket; // of the span that was last cut from it
} CrowdRows;

// A fish that has no such row gets an empty one.
static void clip_rows(CrowdRows *restrict rows, const Batch *restrict batch, Grid grid, int up,
                      int back) {
    const size_t lanes = batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        Motion motion = motion_at(&batch->motion, i);
        int3 at = grid_coordinates(grid, motion.position);
        Interval ys = cells_within(grid.y, at.y, grid.y.reach);
        Interval zs = cells_within(grid.z, at.z, grid.z.reach);
        int y = min_int(ys.first + up, ys.last);
        int z = min_int(zs.first + back, zs.last);
        Interval cells = clip_row(grid, at, gap_to(grid.y, at.y, y), gap_to(grid.z, at.z, z));
        int has_row = (int)(y + z == ys.first + up + zs.first + back) & (int)!is_absent(motion);
        put_axes(rows->cell, i, make_int3(cells.first, y, z));
        rows->cell_count[i] = (uint32_t)((cells.last - cells.first + 1) & -has_row);
    }
}

// Cuts a span of at most `most` cells from each row. Returns whether any cells are left.
static bool cut_spans(CrowdRows *restrict rows, const Batch *restrict batch, Grid grid, int most) {
    const size_t lanes = batch_lanes(batch);
    uint32_t left = 0;
    for (size_t i = 0; i < lanes; i++) {
        int3 position = motion_at(&batch->motion, i).position;
        int count = (int)rows->cell_count[i];
        Span span = span_from(grid, position, seams_near(grid, position),
                              axes_at((const Words *)rows->cell, i), min_int(count, most));
        rows->first_bucket[i] = count > 0 ? span.bucket : 0;
        rows->end_bucket[i] = count > 0 ? span.bucket + (uint32_t)span.cells : 0;
        rows->cell[0][i] += (uint32_t)span.cells;
        rows->cell_count[i] = count > 0 ? (uint32_t)(count - span.cells) : 0;
        left |= rows->cell_count[i];
    }
    return left != 0;
}

// Adds to `counts`. With `sampled`, only a sample of each overfull bucket counts, and a fish for
// which that leaves any out gets a 1 there.
static void count_candidates(const uint32_t *starts, const Batch *batch, const Grid *grid,
                             uint32_t *counts, uint32_t *sampled) {
    CrowdRows rows = {0};
    for (int row = 0; row < ROWS; row++) {
        clip_rows(&rows, batch, *grid, row % 3, row / 3);
        for (bool has_more = true; has_more;) {
            has_more = cut_spans(&rows, batch, *grid, sampled ? 1 : INT32_MAX);
            for (size_t i = 0; i < batch->count; i++) {
                uint32_t first = starts[rows.first_bucket[i]];
                uint32_t size = starts[rows.end_bucket[i]] - first;
                if (sampled && size > grid->sample_size) {
                    uint32_t taken = starts[sample_counter(*grid, first)];
                    sampled[i] |= taken < size;
                    size = taken;
                }
                counts[i] = min_uint(counts[i] + size, MOST);
            }
        }
    }
}

void OWN(charge)(const SearchSpace *space, const Batch *batch, const Relation *relation,
                 Costs *costs) {
    if (!space->may_sample || relation->is_few) {
        return;
    }
    const uint32_t *starts = space->bins->bucket_start;
    Words all = {0};
    count_candidates(starts, batch, &relation->grid, all, NULL);
    uint32_t any = 0;
    for (size_t i = 0; i < batch->count; i++) {
        costs->is_crowded[i] = costs->candidates[i] + all[i] > batch->species->rules.budget;
        any |= costs->is_crowded[i];
    }
    Words taken = {0};
    Words sampled = {0};
    if (any) {
        count_candidates(starts, batch, &relation->grid, taken, sampled);
    }
    for (size_t i = 0; i < batch->count; i++) {
        costs->candidates[i] += costs->is_crowded[i] ? taken[i] : all[i];
        costs->sampled[i] |= costs->is_crowded[i] & sampled[i];
    }
}

uint64_t OWN(count_crowd)(const SearchSpace *space, const Batch *batch) {
    const Species *species = batch->species;
    Words counts[2] = {0}; // among schoolmates, and among other species
    for (uint32_t number = species->first_relation; number < species->relations_end; number++) {
        const Relation *relation = &space->relations[number];
        if (!relation->is_few) {
            count_candidates(space->bins->bucket_start, batch, &relation->grid,
                             counts[number >= species->first_other], NULL);
        }
    }
    uint64_t pairs = 0;
    for (size_t i = 0; i < batch->count; i++) {
        bool schools = is_scheduled(*species, motion_at(&batch->motion, i), batch->step);
        for (size_t pass = schools ? 0 : 1; pass < 2; pass++) {
            uint32_t count = counts[pass][i];
            if (count > MAX_CROWD_CANDIDATES) {
                return MAX_CROWD_PAIRS + 1;
            }
            pairs += count > species->rules.budget ? count : 0;
        }
    }
    return pairs;
}
