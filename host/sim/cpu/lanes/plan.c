#include "sim/cpu/lanes/plan.h"

FUNCTION void put_axes(Words axes[3], size_t i, int3 v) {
    axes[0][i] = (uint32_t)v.x;
    axes[1][i] = (uint32_t)v.y;
    axes[2][i] = (uint32_t)v.z;
}

static void plan_eyes(Plan *restrict plan, Words *restrict at, const Batch *restrict batch,
                      Relation relation) {
    const Tank tank = batch->species->tank;
    const SwimParams swim = batch->species->swim;
    const Grid grid = relation.grid;
    const uint32_t step = batch->step;
    const size_t lanes = batch_lanes(batch);
    plan->rounding =
        eye_of(relation, swimmer_from(tank, swim, motion_at(&batch->motion, 0), step)).rounding;
    for (size_t i = 0; i < lanes; i++) {
        Swimmer fish = swimmer_from(tank, swim, motion_at(&batch->motion, i), step);
        Eye eye = eye_of(relation, fish);
        plan->gaze[0][i] = float_bits(eye.gaze.x);
        plan->gaze[1][i] = float_bits(eye.gaze.y);
        plan->gaze[2][i] = float_bits(eye.gaze.z);
        plan->cone[i] = float_bits(eye.cone);
        plan->inverse_room[i] = float_bits(eye.inverse_room);
        plan->candidates[i] = plan->is_split[i] = 0;
        put_axes(plan->beyond, i, seams_near(grid, fish.position).viewpoint);
        put_axes(at, i, grid_coordinates(grid, fish.position));
    }
}

// A fish that has no such row gets an empty one.
static void clip_rows(Row *restrict row, const Words *restrict at, size_t lanes, Grid grid, int up,
                      int back) {
    for (size_t i = 0; i < lanes; i++) {
        int3 own = axes_at(at, i);
        Interval rows = cells_within(grid.y, own.y, grid.y.reach);
        Interval layers = cells_within(grid.z, own.z, grid.z.reach);
        int y = min_int(rows.first + up, rows.last);
        int z = min_int(layers.first + back, layers.last);
        Interval cells = clip_row(grid, own, gap_to(grid.y, own.y, y), gap_to(grid.z, own.z, z));
        put_axes(row->cell, i, make_int3(cells.first, y, z));
        row->cell_count[i] = (uint32_t)((cells.last - cells.first + 1) &
                                        -(y + z == rows.first + up + layers.first + back));
    }
}

static void plan_row(Plan *restrict plan, int number, const uint32_t *restrict starts,
                     const Batch *restrict batch, Grid grid) {
    const size_t lanes = batch_lanes(batch);
    Row *row = &plan->rows[number];
    _Alignas(64) Words first;
    _Alignas(64) Words end;
    for (size_t i = 0; i < lanes; i++) {
        int3 position = motion_at(&batch->motion, i).position;
        Span span = span_from(grid, position, seams_near(grid, position),
                              axes_at((const Words *)row->cell, i), (int)row->cell_count[i]);
        first[i] = span.bucket;
        end[i] = span.bucket + (uint32_t)span.cells;
        row->first[i] = span.seams << SEAM_SHIFT;
        row->has_more[i] = row->cell_count[i] - (uint32_t)span.cells;
        plan->is_split[i] |= row->has_more[i];
        put_axes(row->viewpoint, i, rough_pairs(grid, span.viewpoint));
    }
    for (size_t i = 0; i < lanes; i++) {
        first[i] = starts[first[i]];
        end[i] = starts[end[i]];
    }
    for (size_t i = 0; i < lanes; i++) {
        uint32_t count = end[i] - first[i];
        row->first[i] |= first[i] - grid.first_slot;
        row->wanted[i] = wanted_of(count, batch->slot[i] - first[i]);
        row->has_more[i] |= count > CHUNK_LENGTH;
        plan->candidates[i] += count;
    }
}

void OWN(plan)(Plan *restrict plan, const Bins *bins, const Batch *restrict batch,
               const Relation *relation) {
    const Grid grid = relation->grid;
    _Alignas(64) Words at[3];
    plan_eyes(plan, at, batch, *relation);
    plan->row_count = 0;
    for (int back = 0; back < min_int(grid.z.cells, ROWS_ACROSS); back++) {
        for (int up = 0; up < min_int(grid.y.cells, ROWS_ACROSS); up++) {
            clip_rows(&plan->rows[plan->row_count], (const Words *)at, batch_lanes(batch), grid, up,
                      back);
            plan_row(plan, plan->row_count++, bins->bucket_start, batch, grid);
        }
    }
}
