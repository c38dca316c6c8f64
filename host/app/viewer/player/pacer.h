// Turns frames of any length into fixed steps, so that the display's rate changes no result.
#ifndef SHOAL_APP_VIEWER_PACER_H
#define SHOAL_APP_VIEWER_PACER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double time_step;
    double lead;         // how far the simulation is ahead of the clock, in steps from 0 to 1
    uint32_t last_steps; // in the frame before
    bool behind;         // whether time was dropped: the fish are slower than life
} Pacer;

// How many steps to take now that `seconds` have passed. A machine that cannot keep up gets
// fewer, not ever longer frames.
uint32_t pacer_advance(Pacer *pacer, double seconds);

#endif
