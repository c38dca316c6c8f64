// The model of docs/model.md in double precision, with libm, over all pairs. It shares nothing
// with the other backends but the random hash, so that it can judge them.
#ifndef SHOAL_SIM_REFERENCE_H
#define SHOAL_SIM_REFERENCE_H

#include "sim/state.h"

typedef struct {
    uint32_t neighbors;
    uint32_t touching; // of those, how many are at 0 < |d| < room, and so push
    int32_t position[3];
    double velocity[3];
    // The sum of the lengths of all rules' forces times the time step, in m/s. Rounding in a
    // backend grows with it.
    double effort;
    // Whether a decision lay so near its threshold, or a direction came from so short a vector,
    // that single precision may rightly give another result.
    bool doubtful;
} ReferenceMove;

typedef struct {
    double orientation[4]; // x, y, z, w
    double spin[3];
    double phase;
    bool doubtful;
} ReferenceFrame;

// "Neighbors", "Rules" and "Moving" for state->fish[index], whose step is state->step. The fish
// may be in any order. Safe to call from several threads.
ReferenceMove reference_move(const Scene *scene, const State *state, uint32_t index);

// "Orientation" for a fish that this step has given `velocity`.
ReferenceFrame reference_orient(const Scene *scene, const Fish *fish, const double velocity[3]);

#endif
