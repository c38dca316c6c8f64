// The cpu backend's neighbor loop: the twin of glsl/sim/search/walk.glsl, which explains the walk.
#ifndef SHOAL_SIM_CPU_SEARCH_H
#define SHOAL_SIM_CPU_SEARCH_H

#include "sim/cpu/lanes/lanes.h"

#include "glsl/model/nearest.h"
#include "glsl/model/watch.h"

// A compiler loads an array of structs into vectors only if their size is a power of two.
typedef struct {
    Neighborhood near;
    int unused;
} Sums;

typedef struct {
    _Alignas(64) Sums sums[BATCH_SIZE];
    Columns offers;
    uint32_t candidates[BATCH_SIZE];
    uint32_t capped[BATCH_SIZE]; // 1 or 0
    uint32_t unseen[BATCH_SIZE];
    Columns carries;
    // Under max_neighbors, else NULL. While any fish has ranks left to find, nothing is summed.
    Ranking *rankings;
    bool is_ranking;
} SearchSums;

FUNCTION Carry carry_at(const Columns *columns, size_t i) {
    return (Carry){int3_at(columns, 0, i), int3_at(columns, 3, i)};
}

FUNCTION void put_carry(Columns *columns, size_t i, Carry carry) {
    put_int3(columns, 0, i, carry.push);
    put_int3(columns, 3, i, carry.offset);
}

FUNCTION Offer offer_at(const Columns *columns, size_t i) {
    return (Offer){columns->word[0][i], columns->word[1][i], columns->word[2][i]};
}

FUNCTION void put_offer(Columns *columns, size_t i, Offer offer) {
    put_int3(columns, 0, i,
             make_int3((int)offer.claim, (int)offer.hunter_id, (int)offer.hunt_target));
}

// Adds to `found`. A fish that is absent finds nothing.
void OWN(search)(const SearchSpace *space, const Batch *batch, const Relation *relation,
                 SearchSums *found);

#endif
