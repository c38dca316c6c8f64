// What measure.h sums, and where.
#ifndef SHOAL_GLSL_MODEL_MEASURE_LAYOUT_H
#define SHOAL_GLSL_MODEL_MEASURE_LAYOUT_H

#include "portable.h"

#define SUM_COUNT 0
#define SUM_PLACE 1   // three, in units from the cut
#define SUM_HEADING 4 // three, as shares
#define SUM_MOMENT 7  // likewise
#define SUM_SPEED 10  // its whole part, and the rest as a share
#define SUM_ALARM 12  // a share
#define SUM_CATCHES 13
#define SUM_CAUGHT 14
#define SUM_KINDS 15

#define SHARE_SCALE 2097152.0f // a share from -1 to 1 is counted so, plus as much again
#define SHARE_BIAS 2097152

#define SLICES 256

STRUCT(Sum) {
    uint low, high;
};

STRUCT(Terms) {
    uint of[SUM_KINDS];
};

STRUCT(Measures) {
    int3 cut; // from which places are counted
    uint unused_a;
    int3 center; // the bits of an unsigned place
    uint unused_b;
    Sum sums[SUM_KINDS + 1];
    uint slices[3 * SLICES]; // the fish in each, along each axis
};
ASSERT_SIZE(Measures, 3232)

// What a pass of sim/measure.comp does.
#define MEASURE_SLICES 0u
#define MEASURE_CUT 1u
#define MEASURE_SUMS 2u
#define MEASURE_CENTROID 3u

#define MEASURED_RUN 32u // fish that one invocation sums

#endif
