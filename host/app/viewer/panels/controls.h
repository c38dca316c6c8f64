#pragma once

// What a control does starts in this column.
enum { CONTROLS_COLUMN = 16 };

#define VIEWER_CONTROLS                                                                            \
    "drag            orbit, or use a handle or the pointer's tool\n"                               \
    "click           select an object, or inspect a fish\n"                                        \
    "right drag      pan\n"                                                                        \
    "wheel           zoom, or flying speed\n"                                                      \
    "W A S D Q E     fly\n"                                                                        \
    "C, Home, F      next camera, the scene's, look at the selection\n"                            \
    "1 2 3 4 5       move, turn, scale, lure, scare\n"                                             \
    "Ctrl+D, F2, Del duplicate, rename, delete\n"                                                  \
    "I               key the selection, or else the view\n"                                        \
    "Ctrl+Z, Ctrl+Y  undo, redo\n"                                                                 \
    "Ctrl+S, O, N    save, open, new scene\n"                                                      \
    "Ctrl+F          search the settings\n"                                                        \
    "K               next coloring\n"                                                              \
    "Space . R       pause, one step, restart\n"                                                   \
    "Tab, F1         the panels, the help\n"                                                       \
    "F9, F12         record a video, take a screenshot\n"                                          \
    "F11             full screen\n"                                                                \
    "Esc             close or let go what is open, or quit"
