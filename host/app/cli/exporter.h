// What `run` and `render` share: stepping a world to each moment that is wanted, and writing it.
#ifndef SHOAL_APP_CLI_EXPORTER_H
#define SHOAL_APP_CLI_EXPORTER_H

#include "app/cli/progress.h"
#include "app/cli/recorder.h"
#include "app/cli/setup.h"

// What makes the pictures.
typedef struct {
    void *own;
    void (*follow)(void *own); // after each step
    void (*save)(void *own, CameraState *state);
    uint8_t *(*draw)(void *own, double lag, ShoalError *error); // for free()
} FrameDrawer;

// Start from a zeroed one.
typedef struct {
    const Options *options;
    Setup setup;
    Recorder recorder;
    FrameDrawer drawer; // all NULL for none
    uint32_t first_step;
    uint32_t steps; // to take in all
    uint32_t taken;
    uint32_t frames_taken;
    uint32_t burst;   // steps between two waits for the device
    double seconds;   // spent stepping, without reading back or writing
    int64_t stats_at; // the steps taken when statistics were last written, or -1
    State before, between;
    Progress progress;
} Exporter;

// Reads the input and opens the files. The caller then gives `setup` its world.
bool exporter_prepare(Exporter *exporter, const Options *options, bool draws, ShoalError *error);

// The steps that come before the first frame.
bool exporter_lead_in(Exporter *exporter, ShoalError *error);

// All that is left, and commits the files. After Ctrl-C it ends early, with valid files.
bool exporter_all(Exporter *exporter, ShoalError *error);

// Fails if it ended early.
bool exporter_check_whole(const Exporter *exporter, ShoalError *error);
void exporter_free(Exporter *exporter);

#endif
