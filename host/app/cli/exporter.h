// What `run` and `render` share: stepping a world to each moment that is wanted, and writing it.
#ifndef SHOAL_APP_CLI_EXPORTER_H
#define SHOAL_APP_CLI_EXPORTER_H

#include "app/cli/progress.h"
#include "app/cli/recorder.h"
#include "app/cli/setup.h"

// What makes the pictures. `lag` is how far a moment lies before the world's step, and `delay` how
// far after its frame's own time, both in steps.
typedef struct {
    void *own;
    // A frame takes each of its samples, and midway its own time. Then it is developed. What these
    // give lasts until the next frame.
    bool (*expose)(void *own, uint32_t sample, double lag, double delay, ShoalError *error);
    bool (*measure)(void *own, double lag, Snapshot *snapshot, ShoalError *error);
    bool (*develop)(void *own, double lag, Snapshot *snapshot, ShoalError *error);
} FrameDrawer;

// Start from a zeroed one.
typedef struct {
    const Options *options;
    Setup setup;
    Recorder recorder;
    FrameDrawer drawer; // all NULL for none
    uint32_t first_step;
    uint32_t steps;  // to take in all
    uint32_t taken;  // which is more while the last frame's shutter is still open
    uint32_t origin; // the steps after which the moments that are written count
    bool has_ended;  // whether what belongs to the last step has been written
    uint32_t takes_written;
    bool gave_up;       // on a picture, after Ctrl-C or a refused step
    ShoalError refusal; // its status is SHOAL_OK unless a step was refused
    uint32_t burst;     // steps between two waits for the device
    double seconds;     // spent stepping, without reading back or writing
    int64_t stats_at;   // the steps taken when statistics were last written, or -1
    int64_t moment_at;  // likewise for a moment
    State before, between;
    Checkpoint checkpoint;
    Progress progress;
} Exporter;

// Reads the input and opens the files. The caller then gives `setup` its world.
bool exporter_prepare(Exporter *exporter, const Options *options, bool draws, ShoalError *error);

// Takes every step, and commits the files. After Ctrl-C or a refused step it ends early, with valid
// files.
bool exporter_all(Exporter *exporter, ShoalError *error);

// Fails if it ended early.
bool exporter_check_whole(const Exporter *exporter, ShoalError *error);
void exporter_free(Exporter *exporter);

#endif
