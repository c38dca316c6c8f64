// Keeps the window alive while a scene is baked, painted or compiled. Whenever that work reports
// (base/activity.h), the window handles its events and draws its last frame under a progress box.
// The user's input is kept for the next frame.
#pragma once

#include "app/viewer/player/window.h"
#include "gl/texture.h"

// The color of the window until the scene is drawn.
#define EMPTY_WATER ((const float[]){0.03F, 0.17F, 0.28F, 1})

// Shows at once that a scene is being prepared. Until that scene's first frame there is nothing to
// save, so closing the window ends the process.
void progress_box_begin(Window *window, const char *scene_name);
void progress_box_end(void);

// Call it after each frame. It borrows the canvas.
void progress_box_note_frame(const Canvas *picture, PixelRect viewport);
