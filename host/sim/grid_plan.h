// Choosing one species' cells and buckets. glsl/sim/grid.h says how they are used.
#ifndef SHOAL_SIM_GRID_PLAN_H
#define SHOAL_SIM_GRID_PLAN_H

#include "glsl/sim/layout.h"

// Candidates that a fish may test in a step. A species of no more fish than this is never capped.
enum { CANDIDATE_BUDGET = 2048 };

// The species' buckets start at `*bucket_count`, which is advanced past them.
Grid grid_plan(Tank tank, Senses senses, uint32_t fish_count, uint32_t *bucket_count);

// How many fish are sure to need no more than this many buckets, however they divide into species.
uint32_t grid_capacity(uint32_t bucket_count, uint32_t species_count);

#endif
