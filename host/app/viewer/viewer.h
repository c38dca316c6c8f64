// The window of `shoal view`: a player, an editor on top of it, and the editor's panels.
#ifndef SHOAL_APP_VIEWER_VIEWER_H
#define SHOAL_APP_VIEWER_VIEWER_H

#include "app/viewer/player/window.h"
#include "io/load.h"
#include "io/tracks/columns.h"
#include "sim/world.h"

typedef struct {
    WorldStart start;
    WorldOptions world;        // on the window's device
    uint32_t steps;            // to take before the first frame
    const Override *overrides; // to apply again when the scene's file is reloaded
    size_t override_count;
    uint32_t fish; // the count that a reloaded scene is scaled to, or 0
    WarningHandler on_warning;
    TrackOptions tracks;   // of a recording
    bool is_default_scene; // the user has named no scene
} ViewerOptions;

// Runs until the user quits. It takes ownership of the start.
bool viewer_run(Window *window, ViewerOptions options, ShoalError *error);

#endif
