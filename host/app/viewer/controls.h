#ifndef SHOAL_APP_VIEWER_CONTROLS_H
#define SHOAL_APP_VIEWER_CONTROLS_H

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

#endif
