// Motion.flags: what happened to a fish in its last step, how many neighbors it saw, and where it
// is along its path.
#ifndef SHOAL_GLSL_MODEL_FLAGS_H
#define SHOAL_GLSL_MODEL_FLAGS_H

#include "portable.h"

#define FLAG_SAMPLED 0x2000u        // a search took only a sample of a crowd
#define FLAG_ABSENT 0x4000u         // caught and gone, or yet to be emitted
#define FLAG_REMEMBERS 0x8000u      // BehaviorState.steering is what it last made of its neighbors
#define FLAG_STOPPED 0x10000u       // by a wall or an obstacle, because steering did not suffice
#define FLAG_WATCH_SAMPLED 0x20000u // the search that took a sample was for other species
#define FLAG_DEFERRED 0x40000u      // within a step: see FEATURE_CONTACTS

// The low 13 bits count neighbors, and the high 12 hold the place along a path. A count that needs
// more bits takes the high ones too, and the fish must then find its place again.
#define FLAG_LONG_COUNT 0x80000u
#define LOW_COUNT_BITS 13
#define LOW_COUNT_MASK 0x1fffu
#define PLACE_SHIFT 20
#define MAX_NEIGHBOR_COUNT 0x1ffffffu

// These tell how the step went, and no later step depends on them.
#define TRANSIENT_FLAGS (FLAG_SAMPLED | FLAG_STOPPED | FLAG_WATCH_SAMPLED | FLAG_DEFERRED)

FUNCTION uint neighbors_in(uint flags) {
    uint high = (flags & FLAG_LONG_COUNT) != 0u ? flags >> PLACE_SHIFT : 0u;
    return high << LOW_COUNT_BITS | (flags & LOW_COUNT_MASK);
}

// Flags that hold this count and nothing else.
FUNCTION uint pack_neighbors(uint count) {
    uint high = min_uint(count, MAX_NEIGHBOR_COUNT) >> LOW_COUNT_BITS;
    return (min_uint(count, MAX_NEIGHBOR_COUNT) & LOW_COUNT_MASK) |
           (high != 0u ? high << PLACE_SHIFT | FLAG_LONG_COUNT : 0u);
}

// 0 for none.
FUNCTION uint place_in(uint flags) {
    return (flags & FLAG_LONG_COUNT) != 0u ? 0u : flags >> PLACE_SHIFT;
}

FUNCTION uint with_place(uint flags, uint place) {
    uint placed = (flags & ((1u << PLACE_SHIFT) - 1u)) | place << PLACE_SHIFT;
    return (flags & FLAG_LONG_COUNT) != 0u ? flags : placed;
}

#endif
