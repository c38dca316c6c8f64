// The files that `run` writes, and at which steps.
#ifndef SHOAL_CLI_RECORDER_H
#define SHOAL_CLI_RECORDER_H

#include "cli/options.h"
#include "io/output.h"
#include "sim/state.h"

// Start from a zeroed one.
typedef struct {
    const Options *options;
    Output states[MAX_OUTS]; // one with a number in its name is open only while it is written
    Output stats;
} Recorder;

// Opens every file, so that one that cannot be written is found before the run and not after.
bool recorder_open(Recorder *recorder, const Options *options, uint32_t first_step,
                   ShoalError *error);

// `taken` counts the steps of this run so far, and `last` says whether it ends here.
bool recorder_wants(const Recorder *recorder, uint32_t taken, bool last);
bool recorder_write(Recorder *recorder, uint32_t taken, bool last, const Scene *scene,
                    const State *state, double time, ShoalError *error);

bool recorder_commit(Recorder *recorder, ShoalError *error);

// Drops whatever was not committed.
void recorder_close(Recorder *recorder);

#endif
