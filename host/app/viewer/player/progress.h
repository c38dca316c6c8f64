// Keeps the window alive while a scene is baked, painted or compiled. At the reports of that work
// (base/activity.h) it answers the desktop, and draws its last frame under a box that names the
// work. The user's input is kept for the next frame.
#ifndef SHOAL_APP_VIEWER_WAITING_H
#define SHOAL_APP_VIEWER_WAITING_H

#include "app/viewer/player/window.h"
#include "gl/canvas.h"

// Shows at once that a scene is being prepared. Until that scene's first frame there is nothing to
// save, so closing the window ends the process.
void waiting_begin(Window *window, const char *scene_name);
void waiting_end(void);

// After each frame: where it showed the picture, in pixels from the window's bottom left. The
// canvas is borrowed.
void waiting_note_frame(const Canvas *picture, int x, int y, int width, int height);

#endif
