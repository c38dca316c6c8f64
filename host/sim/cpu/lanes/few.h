// The twin of `search_few` in glsl/sim/search/walk.glsl, with the loop over the batch inside that
// over the few.
#ifndef SHOAL_SIM_CPU_FEW_H
#define SHOAL_SIM_CPU_FEW_H

#include "sim/cpu/lanes/search.h"

// As OWN(search), for a relation that is not to mates, in a model that does not watch grids.
void OWN(search_few)(const SearchSpace *space, const Batch *batch, const Relation *relation,
                     SearchSums *found);

#endif
