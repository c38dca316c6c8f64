// Measures of a whole school.
#ifndef SHOAL_SIM_STATS_H
#define SHOAL_SIM_STATS_H

#include "sim/state.h"

typedef struct {
    uint32_t count;
    double polarization; // the length of the mean heading
    double milling;      // the length of the mean of (direction from the centroid) x heading
    double mean_speed;   // m/s
} SchoolStats;

// All zero for a species with no fish. A fish at rest has no heading, and adds a zero vector.
SchoolStats school_stats(const State *state, uint32_t species);

#endif
