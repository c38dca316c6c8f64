// How many fish the grid offers a search to test, which tells how well it does its job.
#ifndef SHOAL_SIM_ANALYSIS_CANDIDATES_H
#define SHOAL_SIM_ANALYSIS_CANDIDATES_H

#include "sim/model/model.h"

// The mean over the fish that are present in a state of the model, for all of their searches. Of a
// few predators, it counts those that have marked a fish's slabs.
bool mean_candidates(const Model *model, const State *state, double *mean, ShoalError *error);

#endif
