#ifndef SHOAL_GLSL_BASELINE_LAYOUT_H
#define SHOAL_GLSL_BASELINE_LAYOUT_H

#include "../model/portable.h"

// In meters and seconds.
STRUCT(Textbook) {
    float side;
    int cells; // along a side
    float time_step;
    float separation_radius, alignment_radius, cohesion_radius;
    float separation, alignment, cohesion;
    float min_speed, max_speed;
    float unused;
};
ASSERT_SIZE(Textbook, 48)

#endif
