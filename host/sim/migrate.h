// Taking the fish of one scene over into another.
#ifndef SHOAL_SIM_MIGRATE_H
#define SHOAL_SIM_MIGRATE_H

#include "sim/state.h"

// Changes a state in place to suit another scene, whose species are matched by name. With the same
// tank, no bit changes. A fish with no species or no room there is bad input, from `place`. If that
// is NULL, all must have a species, and are moved into the tank.
bool migrate_state(const Scene *scene, State *state, const Scene *earlier_scene, const Place *place,
                   ShoalError *error);

// The same after an edit. A species that is gone loses its fish. One that is new, or whose count
// has changed, keeps its first fish that are present, and spawns the rest with ids from `next_id`
// on.
bool migrate_fish(const Scene *scene, State *state, const Scene *earlier_scene, const Place *place,
                  uint64_t *next_id, ShoalError *error);

#endif
