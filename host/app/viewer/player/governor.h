// Trades the picture's quality and size for frames a second.
#ifndef SHOAL_APP_VIEWER_GOVERNOR_H
#define SHOAL_APP_VIEWER_GOVERNOR_H

#include "scene/scene.h"

typedef struct {
    Quality quality;
    double resolution; // the share of the window's pixels that are drawn, along each side
} Detail;

typedef struct {
    double target; // frames a second
    int best, level;

    double seconds; // of the frames that are being counted
    int frames;
    int skipped; // frames yet to pass before they count, since a change makes them slow

    int descent_level;   // where the lowering began
    double descent_rate; // and the rate there; 0 if it is not being lowered
    bool is_trying;      // a better level
    double patience;     // seconds at the target before the next such try
    double steady;       // those so far
    double rest;         // seconds for which nothing is lowered, because that did not help
} Governor;

Governor governor_create(Quality best, double target);

// Takes the length of each frame. Returns whether the detail has changed.
bool governor_update(Governor *governor, double seconds);

// After a frame that was slow for another reason.
void governor_skip(Governor *governor);

Detail governor_detail(const Governor *governor);

#endif
