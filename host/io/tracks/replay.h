// A recording in place of the simulation.
#ifndef SHOAL_IO_TRACKS_REPLAY_H
#define SHOAL_IO_TRACKS_REPLAY_H

#include "io/tracks/recording.h"
#include "sim/model/model.h"

// Fills a zeroed state with every fish of the recording, as of its first moment.
bool replay_start(const Recording *recording, const Scene *scene, State *state, ShoalError *error);

// Puts the fish where the recording has them at `state->step`. Their bodies follow from where they
// were a step before, or with no model start afresh. A fish that it lacks then is absent.
void replay_seek(const Recording *recording, const Scene *scene, const Model *model, State *state);

#endif
