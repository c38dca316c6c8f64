// The playground: a scene in a window, with a panel to change it.
#ifndef SHOAL_APP_VIEWER_VIEWER_H
#define SHOAL_APP_VIEWER_VIEWER_H

#include "app/viewer/player/window.h"
#include "io/checkpoint.h"
#include "io/tracks/columns.h"
#include "sim/world.h"

typedef struct {
    Checkpoint start;
    WorldOptions world;        // on the window's device
    uint32_t steps;            // to take before the first frame
    const Override *overrides; // for when the scene's file is read again
    size_t override_count;
    uint32_t fish; // that it is then scaled to, or 0
    WarningHandler on_warning;
    TrackOptions tracks;   // of a recording
    bool is_default_scene; // the user has named none
} ViewerOptions;

// Until the user quits. Takes over the start.
bool viewer_run(Window *window, ViewerOptions options, ShoalError *error);

#endif
