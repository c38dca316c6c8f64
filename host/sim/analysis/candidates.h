// How many fish the grid offers a search to test, which tells how well it does its job.
#ifndef SHOAL_SIM_ANALYSIS_CANDIDATES_H
#define SHOAL_SIM_ANALYSIS_CANDIDATES_H

#include "sim/model/model.h"

// For a fish of this species in one pass: among its schoolmates, or among the species that it
// watches and that are not few. `starts` has each bucket's first slot. No bucket counts for more
// than `most_each` fish.
uint64_t count_candidates(const Model *model, const uint32_t *starts, const Species *species,
                          bool watching, int3 position, uint32_t most_each);

// The mean over the fish that are present in a state of the model, for both passes.
bool mean_candidates(const Model *model, const State *state, double *mean, ShoalError *error);

#endif
