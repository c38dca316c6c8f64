// The playground: a scene in a window, with a panel to change it.
#ifndef SHOAL_VIEWER_VIEWER_H
#define SHOAL_VIEWER_VIEWER_H

#include "sim/state.h"
#include "viewer/window.h"

#define VIEWER_CONTROLS                                                                            \
    "drag         orbit, or use the pointer's tool\n"                                              \
    "click        inspect a fish\n"                                                                \
    "right drag   pan\n"                                                                           \
    "wheel        zoom, or flying speed\n"                                                         \
    "W A S D Q E  fly\n"                                                                           \
    "C, Home      next camera, the scene's camera\n"                                               \
    "K            next coloring\n"                                                                 \
    "Space . R    pause, one step, restart\n"                                                      \
    "Tab, F1      the panel, the help\n"                                                           \
    "F9, F12      record a video, take a screenshot\n"                                             \
    "F11          full screen\n"                                                                   \
    "Esc          close the help, let a fish go, or quit"

typedef struct {
    Scene *scene; // baked
    State start;
    uint32_t steps;            // to take before the first frame
    const Override *overrides; // for when the scene's file is read again
    size_t override_count;
    uint32_t search; // SEARCH_AUTO, or one to keep to
} Opening;

// Until the user quits. Takes over the scene and the start.
bool viewer_run(Window *window, Opening opening, ShoalError *error);

#endif
