// Choosing one grid's cells and buckets. glsl/model/grid.h says how they are used.
#ifndef SHOAL_SIM_MODEL_GRID_PLAN_H
#define SHOAL_SIM_MODEL_GRID_PLAN_H

#include "glsl/model/layout.h"

// For searches of up to `meters`. The buckets start at `*bucket_count`, which is advanced past
// them.
Grid grid_plan(Tank tank, double meters, uint32_t fish_count, uint32_t *bucket_count);

// Scales the rough positions for searches of up to `meters`, which may be far less than a cell.
void grid_plan_sifting(Grid *grid, Tank tank, double meters);

#endif
