// The cpu backend takes a batch of fish through one stage at a time. Each stage is a loop over the
// functions that the shaders run, which the compiler turns into vector code with a fish in each
// lane.
#ifndef SHOAL_SIM_CPU_BATCH_H
#define SHOAL_SIM_CPU_BATCH_H

#include "sim/cpu/bins.h"
#include "sim/cpu/coarse_table.h"
#include "sim/cpu/columns.h"
#include "sim/cpu/move_features.h"

// Fish of one species. The lanes beyond `count`, up to a multiple of LANES_AT_ONCE, hold valid fish
// too, so no loop needs a scalar tail. What comes of those is dropped.
typedef struct {
    const Species *species;
    uint32_t step;
    uint32_t first, count; // its slots in the bins, which are also its slots after the step
    // Its lanes hold one row of cells after another, and each row ends at one of these.
    uint32_t row_count, row_end[BATCH_SIZE];
    uint32_t slot[BATCH_SIZE + CHUNK_LENGTH]; // by lane, in the bins
    uint32_t source[BATCH_SIZE];              // by lane, before sorting
    Columns motion;
    Columns swimmer; // the rest of each Swimmer, which many stages need
} Batch;

FUNCTION Swimmer batch_swimmer(const Batch *batch, size_t i) {
    const Motion motion = motion_at(&batch->motion, i);
    const Columns *rest = &batch->swimmer;
    return (Swimmer){motion.id,
                     batch->step,
                     motion.position,
                     motion.velocity,
                     float3_at(rest, 0, i),
                     float_at(rest, 3, i),
                     float_at(rest, 4, i),
                     {float_at(rest, 5, i), float_at(rest, 6, i), float_at(rest, 7, i)}};
}

static inline uint32_t batch_lanes(const Batch *batch) {
    return (batch->count + LANES_AT_ONCE - 1) & ~(uint32_t)(LANES_AT_ONCE - 1);
}

// What fish can search.
typedef struct {
    const Bins *bins;
    CoarseTable coarse;
    FishArrays fish; // as they were binned
    FishArrays next; // where the step puts them
    const Relation *relations;
    bool may_sample; // under `crowds = sample`, unless it is certain that no fish is crowded
} SearchSpace;

#define MAX_CROWD_PAIRS (UINT64_C(1) << MAX_CROWD_PAIRS_LOG2)

// The twin of HuntTarget: the best claim that a hunter was offered, above the slot before sorting
// of the fish that made it.
typedef _Atomic uint64_t Bid;

static inline uint32_t claim_of(uint64_t bid) {
    return (uint32_t)(bid >> 32);
}

static inline uint32_t bidder_of(uint64_t bid) {
    return (uint32_t)bid;
}

// What `move` reads for a batch, besides the motions.
typedef struct {
    Columns steering, behavior, alert, attraction, surroundings;
    Columns social; // see social_force
    Columns prey;
    uint32_t prey_claim[BATCH_SIZE];
    uint32_t place[BATCH_SIZE]; // along a path, for the next step
} MoveInputs;

typedef struct {
    Columns motion, behavior;
    Columns body; // holds the old ones until they are turned
} MoveOutputs;

typedef void MoveBatch(const Model *model, const Batch *restrict batch,
                       const MoveInputs *restrict inputs, MoveOutputs *restrict next);

// The files in lanes/ are compiled once for each instruction set, and give one of these each time.
typedef struct {
    // Every thread of an OpenMP team calls these two together. The table may be read after a
    // barrier.
    void (*deposit)(CoarseTable table, const Model *model, const Motion *motions);
    void (*sort)(Bins *bins, const Model *model, FishArrays fish, Profile *profile);

    // For a batch that has its species, step, first slot and count: all else but `swimmer`.
    void (*load)(const SearchSpace *space, Batch *batch);
    // Works out `swimmer` from `motion`.
    void (*describe)(Batch *batch);
    // For arrays of structs of MAX_WORDS words: the first reads at the batch's sources, and the
    // second writes in the order of the lanes.
    void (*gather)(Columns *columns, const void *array, const Batch *batch);
    void (*store)(void *array, const Columns *columns, size_t count);
    // The candidates of its crowded fish, and over MAX_CROWD_PAIRS if any one has too many.
    uint64_t (*count_crowd)(const SearchSpace *space, const Batch *batch);
    void (*offer)(const SearchSpace *space, Batch *batch, Bid *bids);
    // Leaves the alerts of fish that sense nothing as they are, and sets no claim.
    void (*react)(const SearchSpace *space, const Batch *batch, Columns *alerts);
    void (*school)(const SearchSpace *space, const Batch *batch, Columns *steerings);
    void (*add_solo_rules)(const Batch *batch, const Columns *steerings, Columns *socials);
    void (*attractor)(const Scenery *scenery, const Batch *batch, Columns *attractions);
    void (*follow)(SceneryRef env, const Batch *batch, Columns *attractions, uint32_t *places);
    void (*surround)(SceneryRef env, const Batch *batch, const Columns *attractions,
                     Columns *surroundings);
    // move_scalar takes only the fish that are flagged as deferred in `next`.
    MoveBatch *move_plain, *move_full, *move_scalar;
    void (*orient)(const Batch *restrict batch, MoveOutputs *restrict next);
} Stages;

#endif
