// Taking the fish of one scene over into another.
#ifndef SHOAL_SIM_CARRY_H
#define SHOAL_SIM_CARRY_H

#include "sim/state.h"

// Fills `state` with the counts of `scene`. Of each species of the same name, the fish that are
// present in `earlier` come first, with their ids and where they were. The rest are spawned, with
// new ids. All are calm.
bool carry_fish(const Scene *scene, State *state, const Scene *earlier_scene, const State *earlier,
                ShoalError *error);

#endif
