// Counting and scattering are dispatched once for each grid that a species is binned in.
#include "../model/grid.h"
#include "species.glsl"

layout(std140, binding = 1) uniform GridBlock { Grid grid_record; };

Grid grid = grid_record; // see species.glsl

// This fish's place among the entries of all grids, before sorting.
uint entry() {
    return grid.first_slot + (item() - species.first_slot);
}
