// The files that a run writes.
#pragma once

#include "api/private.h"

// Start with `call` and `def` set, and the rest zeroed. Errors go to the call's.
typedef struct {
    Call call;
    const ShoalRunDef *def;
    FrameFormat frame_format;
    unsigned needs; // of all formats
    Sink *sinks;    // by path; one that holds a single moment is open only while it is written
    Output stats;
    State earlier; // the last moment that was written, if jumps are needed
    bool *jumped;
} Recorder;

// The numbers of the frames or steps that are written: from the first in strides, and the last.
typedef struct {
    uint32_t first, stride, last;
} Takes;

// The place to blame for a field of the def.
Location recorder_locate(const Recorder *recorder, const char *field, size_t index);

bool check_statistics_path(const char *path, Location where, ShoalError *error);

// Opens every file, so that one that cannot be written is found before the run and not after.
bool recorder_open(Recorder *recorder, Takes takes);

// A snapshot with a picture goes to the formats that hold one, and any other to the rest. This
// fills in the jumps. Among a film's frames, a checkpoint with no number waits for recorder_save.
bool recorder_take(Recorder *recorder, Snapshot snapshot);
bool recorder_save(Recorder *recorder, const Checkpoint *checkpoint);

// A file that got no snapshot is left as it was.
bool recorder_commit(Recorder *recorder);

// Drops whatever was not committed.
void recorder_close(Recorder *recorder);
