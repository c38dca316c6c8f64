// Taking the fish of one scene over into another.
#ifndef SHOAL_SIM_MIGRATE_H
#define SHOAL_SIM_MIGRATE_H

#include "sim/state.h"

// Fills `state` with the counts of `scene`. Of each species of the same name, the fish that are
// present in `earlier` come first, with their ids and where they were. The rest are spawned, with
// new ids. All are calm.
bool migrate_fish(const Scene *scene, State *state, const Scene *earlier_scene,
                  const State *earlier, ShoalError *error);

// Changes a state in place to suit another scene, whose species are matched by name. With the same
// tank, no bit changes. A fish with no species or no room there is bad input, from `place`.
bool migrate_state(const Scene *scene, State *state, const Scene *earlier_scene, Place place,
                   ShoalError *error);

#endif
