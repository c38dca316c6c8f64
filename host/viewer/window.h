// A window with an OpenGL 4.3 context, and what the user did in it. All of GLFW is behind here.
#ifndef SHOAL_VIEWER_WINDOW_H
#define SHOAL_VIEWER_WINDOW_H

#include "gl/device.h"

typedef struct Window Window;

// Since the last window_poll. Drags are right and down, as shares of the window's height.
typedef struct {
    int width, height; // pixels; 0 while minimized
    double seconds;
    float orbit[2], pan[2];
    float scroll;
    int fly[3]; // -1, 0 or 1 for the keys that are held: right, up and forward
    bool quit, toggle_pause, single_step, reset_camera, next_camera, next_coloring;
} Input;

Window *window_open(int width, int height, bool strict, ShoalError *error);
void window_close(Window *window);

GlDevice *window_device(Window *window);
Input window_poll(Window *window);
void window_present(Window *window);
void window_set_title(Window *window, const char *title);

#endif
