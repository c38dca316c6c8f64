// The playground: a scene in a window, with a panel to change it.
#ifndef SHOAL_APP_VIEWER_VIEWER_H
#define SHOAL_APP_VIEWER_VIEWER_H

#include "app/viewer/window.h"
#include "sim/state.h"

typedef struct {
    Scene *scene; // baked
    State start;
    uint32_t steps;            // to take before the first frame
    const Override *overrides; // for when the scene's file is read again
    size_t override_count;
    uint32_t search; // SEARCH_AUTO, or one to keep to
} ViewerOptions;

// Until the user quits. Takes over the scene and the start.
bool viewer_run(Window *window, ViewerOptions opening, ShoalError *error);

#endif
