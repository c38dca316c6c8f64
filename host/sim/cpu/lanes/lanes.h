// The build compiles this folder with LANES_NAME set to each instruction set in turn.
#ifndef SHOAL_SIM_CPU_LANES_H
#define SHOAL_SIM_CPU_LANES_H

#include "sim/cpu/batch.h"

enum { ROWS = 9 }; // of cells, that a search visits

#define LANES_JOIN(name, set) name##_##set
#define LANES_EXPAND(name, set) LANES_JOIN(name, set)
#define OWN(name) LANES_EXPAND(name, LANES_NAME)

void OWN(deposit)(CoarseTable table, const Model *model, const Motion *motions);
void OWN(sort)(Bins *bins, const Model *model, FishArrays fish, Profile *profile);
void OWN(load)(const SearchSpace *space, Batch *batch);
void OWN(describe)(Batch *batch);
void OWN(gather)(Columns *columns, const void *array, const Batch *batch);
// Up to BATCH_SIZE consecutive structs. The lanes after them, up to a multiple of LANES_AT_ONCE,
// get the last again. Returns that multiple.
size_t OWN(read)(Columns *columns, const void *array, size_t count);
void OWN(store)(void *array, const Columns *columns, size_t count);
uint64_t OWN(count_crowd)(const SearchSpace *space, const Batch *batch);
void OWN(offer)(const SearchSpace *space, Batch *batch, Bid *bids);
void OWN(react)(const SearchSpace *space, const Batch *batch, Columns *alerts);
void OWN(school)(const SearchSpace *space, const Batch *batch, Columns *steerings);
void OWN(regroup)(CoarseTable table, const Batch *batch, Columns *steerings);
void OWN(add_solo_rules)(const Batch *batch, const Columns *steerings, Columns *socials);
void OWN(attractor)(const Scenery *scenery, const Batch *batch, Columns *attractions);
void OWN(follow)(SceneryRef env, const Batch *batch, Columns *attractions, uint32_t *places);
void OWN(surround)(SceneryRef env, const Batch *batch, const Columns *attractions,
                   Columns *surroundings);
MoveBatch OWN(move_plain), OWN(move_full), OWN(move_scalar);

#endif
