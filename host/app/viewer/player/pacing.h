// Keeping up with real time. The pacer decides how many steps a frame takes, and the governor how
// finely the frame is drawn.
#pragma once

#include "scene/scene.h"

// Turns frames of any length into fixed steps, so that the display's rate changes no result. See
// Glenn Fiedler, "Fix Your Timestep!", 2004.
typedef struct {
    double time_step;
    double lead;         // how far the simulation is ahead of the clock, in steps from 0 to 1
    uint32_t last_steps; // taken in the last frame
    bool behind;         // true if time was dropped, so the fish are slower than real time
} Pacer;

// How many steps to take now that `seconds` have passed. A machine that cannot keep up gets fewer
// steps, so that its frames do not grow ever longer.
uint32_t pacer_advance(Pacer *pacer, double seconds);

typedef struct {
    Quality quality;
    double resolution; // the share of the window's pixels that are drawn, along each side
} Detail;

// Trades the picture's quality and size for frames a second.
typedef struct {
    double target;   // frames a second
    int best, level; // levels of detail, of which 0 is the finest

    double seconds; // of the frames that are being counted
    int frames;
    int skipped; // frames still to ignore, since those after a change are slow

    int descent_level;   // the level from which the governor began to lower the detail
    double descent_rate; // the frame rate there, or 0 if the detail is not being lowered
    bool is_trying;      // the level has just been raised, on trial
    double patience;     // seconds at the target rate before the next trial
    double steady;       // seconds at the target rate so far
    double rest;         // seconds for which nothing is lowered, because lowering did not help
} Governor;

Governor governor_create(Quality best, double target);

// Takes the length of each frame. Returns whether the detail has changed.
bool governor_update(Governor *governor, double seconds);

// Call it after a frame that was slow for a reason other than drawing.
void governor_skip(Governor *governor);

Detail governor_detail(const Governor *governor);
