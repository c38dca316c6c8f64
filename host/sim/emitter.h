// The queue of fish that are yet to be emitted, as the host sets it up. glsl/model/emit.h says what
// a fish's turn is, and how a step counts it down.
#ifndef SHOAL_SIM_EMITTER_H
#define SHOAL_SIM_EMITTER_H

#include "sim/state.h"

// The species whose fish enter over time. `scene` may be a draft.
SpeciesSet emitter_species(const Scene *scene);

// One with no id or turn yet. It rests in the middle of its spawn volume until it enters.
Fish emitter_waiting_fish(const Scene *scene, uint32_t species);

// Turns are in 2^-32 of a fish. The last is 0 if no fish of the species waits.
void emitter_set_turn(Fish *fish, uint64_t turn);
uint64_t emitter_last_turn(const State *state, uint32_t species);

// For a state from a table, which has only the fish that are present: adds those that the scene's
// emitters have yet to let in. They get the ids that a run of the scene would give them, unless the
// table uses one of those.
bool emitter_resume(const Scene *scene, State *state, uint64_t *next_id, ShoalError *error);

// Lengthens or shortens the queues of these species, so that in the end as many fish have entered
// as their counts say. Those that have entered stay, with a warning if they are more.
bool emitter_recount(const Scene *scene, State *state, SpeciesSet species, uint64_t *next_id,
                     WarningHandler on_warning, ShoalError *error);

// For a state from an older model, whose waiting fish have minus the steps left for a clock.
void emitter_convert_step_counts(const Scene *scene, State *state);

#endif
