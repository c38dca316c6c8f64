#ifndef SHOAL_VIEWER_VIEWER_H
#define SHOAL_VIEWER_VIEWER_H

#include "sim/world.h"
#include "viewer/window.h"

// Steps and draws a gpu world until the user quits. `start` is the state it was created from.
bool viewer_run(Window *window, World *world, const State *start, uint32_t first_steps,
                ShoalError *error);

#endif
