// What the timeline's ruler and its lanes share.
#ifndef SHOAL_APP_VIEWER_TIMELINE_H
#define SHOAL_APP_VIEWER_TIMELINE_H

#include "app/viewer/playground.h"

enum { RULER_INSET = 10 }; // points

// Between seconds and the window's x.
typedef struct {
    double start, span;
    float left, width;
} TimeScale;

static inline float x_of(TimeScale scale, double time) {
    return scale.left + scale.width * (float)((time - scale.start) / scale.span);
}

static inline double time_at(TimeScale scale, float x) {
    return scale.start + scale.span * (double)((x - scale.left) / scale.width);
}

// To a round number that is about a point away at most.
double snapped_time(TimeScale scale, float x);

// Pauses, and goes there once the panel has been drawn.
void timeline_seek(Playground *play, double time);

void show_lanes(Playground *play, TimeScale scale);

#endif
