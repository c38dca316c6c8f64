// The fish between two steps, as a film's frame needs them.
#ifndef SHOAL_SIM_INTERPOLATE_H
#define SHOAL_SIM_INTERPOLATE_H

#include "sim/state.h"

// `after` follows `before` by a step, and `share` is of the way there. `state` is zeroed or holds
// an earlier result. It gets the step, velocities and counts of `after`: those of the step under
// way.
bool state_interpolate(State *state, const Scene *scene, const State *before, const State *after,
                       double share, ShoalError *error);

// Whether a fish did not swim from one of its states to a later one: it wrapped, or it respawned.
bool fish_jumped(const Scene *scene, Tank tank, const Fish *earlier, const Fish *later);

#endif
