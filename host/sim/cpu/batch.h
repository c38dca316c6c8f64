// The cpu backend takes a batch of fish through one stage at a time. Each stage is a loop over the
// functions that the shaders run, which the compiler turns into vector code with a fish in each
// lane.
#ifndef SHOAL_SIM_CPU_BATCH_H
#define SHOAL_SIM_CPU_BATCH_H

#include "sim/cpu/bins.h"
#include "sim/cpu/columns.h"
#include "sim/cpu/move_features.h"
#include "sim/cpu/sight.h"

// Fish of one species. The lanes beyond `count`, up to a multiple of MAX_LANES, hold valid fish
// too, so no loop needs a scalar tail. What comes of those is dropped.
typedef struct {
    const Species *species;
    uint32_t step;
    uint32_t count;
    uint32_t slot[BATCH_SIZE]; // in the bins
    Columns motion;
} Batch;

static inline uint32_t batch_lanes(const Batch *batch) {
    return (batch->count + MAX_LANES - 1) & ~(uint32_t)(MAX_LANES - 1);
}

// What fish can search.
typedef struct {
    const Bins *bins;
    FishArrays fish; // as they were binned
    const Relation *relations;
    bool samples_crowds;
} SearchSpace;

// What `move` reads for a batch, besides the motions.
typedef struct {
    Columns steering, behavior, alert, attraction, surroundings;
    Columns prey;
    uint32_t prey_claim[BATCH_SIZE];
} MoveInputs;

typedef struct {
    Columns motion, behavior;
    Columns body; // holds the old ones until they are turned
} MoveOutputs;

typedef void MoveBatch(const Model *model, const Batch *restrict batch,
                       const MoveInputs *restrict inputs, MoveOutputs *restrict next);

// The files in lanes/ are compiled once for each instruction set, and give one of these each time.
typedef struct {
    void (*watch)(const SearchSpace *space, const Batch *batch, Alert *alerts);
    void (*school)(const SearchSpace *space, const Batch *batch, Columns *steerings);
    void (*regroup)(SightTable table, const Batch *batch, Columns *steerings);
    void (*attractor)(const Scenery *scenery, const Batch *batch, Columns *attractions);
    void (*follow)(SceneryRef env, const Batch *batch, Columns *attractions);
    void (*surround)(SceneryRef env, const Batch *batch, const Columns *attractions,
                     Columns *surroundings);
    MoveBatch *move_plain, *move_full, *move_scalar;
    void (*orient)(const Batch *restrict batch, MoveOutputs *restrict next);
} Stages;

#endif
