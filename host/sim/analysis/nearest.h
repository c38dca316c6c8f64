// Each fish's nearest neighbor, at any distance.
#ifndef SHOAL_SIM_ANALYSIS_NEAREST_H
#define SHOAL_SIM_ANALYSIS_NEAREST_H

#include "glsl/model/layout.h"

// The mean distance in meters from each position to the nearest other; 0 for fewer than two.
// In a wrapping tank it is measured across the seams. Reorders `positions`.
double mean_nearest_distance(Tank tank, int3 *positions, uint32_t count);

#endif
