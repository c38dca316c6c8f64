#include "sim/model/grid_plan.h"

#include "glsl/model/grid.h"

#include <math.h>

static const double CELL = 1 << CELL_BITS;
static const double MAX_CELLS = 1 << 20; // an axis, so that grid coordinates fit an int
static const double CELLS_PER_RADIUS_IN_X = 4;

static const double ROUGH_RADIUS = 8192;   // at most, so that 16 bits reach four radii each way
static const double SIFT_RADIUS = 1 << 30; // likewise, so that 32 bits reach two

static const uint32_t MIN_BUCKETS = 4096;
static const uint32_t BUCKETS_PER_FISH = 2; // at least, and under twice as many

// When cells must share buckets, rows are laid around the table at these shares of its length:
// the inverse of the plastic number and of its square. That spreads a school of any shape
// evenly, and keeps the rows of one search at least 6% of the table apart.
static const double ROW_STRIDE = 0.7548776662466927;
static const double LAYER_STRIDE = 0.5698402909980532;

static GridAxis plan_axis(int half_size, bool wraps, double radius, double cells_per_radius) {
    double size = 2.0 * half_size;
    // A cell is a hair wider than its share of the radius, or the slack would reach a fourth row.
    double width = fmax(radius / cells_per_radius * (CELL + GRID_SLACK + 1) / CELL, CELL + 1);
    double cells = fmin(floor(size / width), MAX_CELLS);
    if (cells < 3 || size < 3 * radius) {
        return (GridAxis){.cells = 1, .fold = wraps ? (uint32_t)half_size : 0};
    }
    double per_unit = cells * CELL / size;
    double reach = ceil(radius * per_unit) + GRID_SLACK;
    return (GridAxis){
        .half_size = (uint32_t)half_size,
        .scale = (uint32_t)(ceil(ldexp(per_unit, 32)) - 1),
        .cells = (int)cells,
        .reach = (int)reach,
        .period = wraps ? (uint32_t)size : 0,
        .inverse_reach = (float)(1 / reach),
    };
}

// In units. One tick more covers the rounding of offsets.
static double radius_of(Tank tank, double meters) {
    return meters / (double)tank.unit * (1 + 1.0 / 512) + 1;
}

void grid_plan_sifting(Grid *grid, Tank tank, double meters) {
    double radius = radius_of(tank, meters);
    // At a shift of 16 a rough position is whole, and more would only lose bits.
    while (grid->rough_shift < 16 && ldexp(ROUGH_RADIUS, (int)grid->rough_shift) < radius) {
        grid->rough_shift++;
    }
    while (ldexp(radius, (int)grid->sift_shift + 1) <= SIFT_RADIUS) {
        grid->sift_shift++;
    }
}

Grid grid_plan(Tank tank, double meters, uint32_t fish_count, uint32_t *bucket_count) {
    double radius = radius_of(tank, meters);
    Grid grid = {
        .x = plan_axis(tank.half_size.x, tank.wraps, radius, CELLS_PER_RADIUS_IN_X),
        .y = plan_axis(tank.half_size.y, tank.wraps, radius, 1),
        .z = plan_axis(tank.half_size.z, tank.wraps, radius, 1),
        .first_bucket = *bucket_count,
    };

    uint32_t buckets = MIN_BUCKETS;
    while (buckets < BUCKETS_PER_FISH * fish_count) {
        buckets *= 2;
    }
    grid.bucket_mask = buckets - 1;
    double cells = (double)grid.x.cells * grid.y.cells * grid.z.cells;
    if (cells <= buckets) {
        grid.y.stride = (uint32_t)grid.x.cells;
        grid.z.stride = (uint32_t)(grid.x.cells * grid.y.cells);
        buckets = (uint32_t)cells;
    } else {
        grid.y.stride = (uint32_t)(buckets * ROW_STRIDE);
        grid.z.stride = (uint32_t)(buckets * LAYER_STRIDE);
    }
    grid.absent_bucket = grid.first_bucket + buckets;
    *bucket_count += buckets + 1;
    return grid;
}
