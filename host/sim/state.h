// Every fish at one step, in id order: what a world starts from, and what is read back from it.
#ifndef SHOAL_SIM_STATE_H
#define SHOAL_SIM_STATE_H

#include "scene/scene.h"

#include "glsl/sim/layout.h"

typedef struct {
    Motion motion;
    Body body;
    uint32_t species;
} Fish;

typedef struct {
    uint32_t step;
    uint32_t count;
    Fish *fish;
} State;

// Makes room for `count` fish, in place of any that the state held.
bool state_allocate(State *state, uint32_t count, ShoalError *error);
void state_free(State *state);

// A 64-bit FNV-1a hash of everything that a step carries over, in id order.
uint64_t state_checksum(const State *state);

// How many candidates the step that led here tested, as a mean over the fish.
double state_mean_candidates(const State *state);

static inline uint32_t fish_neighbors(const Fish *fish) {
    return fish->motion.tally & TALLY_NEIGHBORS;
}

static inline bool fish_was_crowded(const Fish *fish) {
    return (fish->motion.tally & TALLY_CROWDED) != 0;
}

// This fish's own length in meters.
double fish_length(const Scene *scene, const Fish *fish);

#endif
