// Measures of a whole school.
#ifndef SHOAL_SIM_ANALYSIS_STATS_H
#define SHOAL_SIM_ANALYSIS_STATS_H

#include "sim/state.h"

typedef struct {
    uint32_t count;      // of those present, which are all that the means are over
    double polarization; // the length of the mean heading
    double milling;      // the length of the mean of (direction from the centroid) x heading
    double mean_speed;   // m/s
    double mean_alarm;
    uint64_t catches; // made by this species since the start of the run
    uint64_t caught;  // times that its own fish were
} SchoolStats;

// All zero for a species with no fish. A fish at rest has no heading, and adds a zero vector.
SchoolStats school_stats(const State *state, uint32_t species);

// The mean distance in meters from a fish to the nearest of its own species; 0 for fewer than two.
bool school_spacing(const Scene *scene, const State *state, uint32_t species, double *meters,
                    ShoalError *error);

#endif
