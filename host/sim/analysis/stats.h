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
SchoolStats school_stats(const Scene *scene, const State *state, uint32_t species);

// Each is within one species.
typedef struct {
    double nearest_distance; // m, on average; 0 for fewer than two
    uint32_t groups;         // that are linked by gaps under twice the largest schooling radius
    double largest_group;    // as a share of the fish
} SchoolStructure;

bool school_structure(const Scene *scene, const State *state, uint32_t species,
                      SchoolStructure *structure, ShoalError *error);

#endif
