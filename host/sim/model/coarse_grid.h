// The coarse cells in which a species sees itself from afar. See glsl/model/coarse_grid.h.
#ifndef SHOAL_SIM_MODEL_COARSE_GRID_H
#define SHOAL_SIM_MODEL_COARSE_GRID_H

#include "scene/scene.h"

#include "glsl/model/layout.h"

// Fills in a species' levels, and returns the slots that its table needs: a power of two.
uint32_t coarse_plan(CoarseLevel levels[COARSE_LEVELS], Tank tank, const SceneSpecies *species,
                     uint32_t count, uint32_t first_slot);

// Places the levels in a plain array of all cells, and returns where they end: infinite if their
// numbers repeat.
double coarse_number_cells(CoarseLevel levels[COARSE_LEVELS], double first_cell);

#endif
