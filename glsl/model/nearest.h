// Which neighbor is a fish's kth nearest, with ties settled by id. It then heeds none beyond that.
//
// Each round of searching finds the next eight, which fit in registers whatever k is.
#ifndef SHOAL_GLSL_MODEL_NEAREST_H
#define SHOAL_GLSL_MODEL_NEAREST_H

#include "neighbors.h"

#define BEYOND_ALL 0xffffffffu

// The candidates that one invocation may take among a fish's schoolmates. Many rounds over the
// whole budget would outlast the 65,535 turns that llvmpipe gives a shader's loops.
FUNCTION uint school_budget(Rules rules) {
    bool has_many_rounds = USES(FEATURE_NEAREST) && rules.max_neighbors > 8u * RANKS_A_ROUND;
    return has_many_rounds && !USES(FEATURE_SAMPLES) ? min_uint(rules.budget, 512u) : rules.budget;
}

STRUCT(Ranking) {
    Rank last; // of the rounds so far
    uint left; // to be found
    Rank next[RANKS_A_ROUND];
};

FUNCTION Rank make_rank(uint distance_plus_1, uint id) {
    Rank rank = {distance_plus_1, id};
    return rank;
}

FUNCTION uint rank_distance(NeighborSample other) {
    return to_uint(other.distance_squared) + 1u;
}

FUNCTION bool is_nearer(Rank a, Rank b) {
    return a.distance == b.distance ? a.id < b.id : a.distance < b.distance;
}

FUNCTION Ranking begin_round(Rank last, uint left) {
    Ranking ranking;
    ranking.last = last;
    ranking.left = left;
    for (uint i = 0u; i < RANKS_A_ROUND; i++) {
        ranking.next[i] = make_rank(BEYOND_ALL, BEYOND_ALL);
    }
    return ranking;
}

// Only then is a neighbor's id worth fetching.
FUNCTION bool may_rank(Ranking ranking, Eye eye, NeighborSample other) {
    return rank_distance(other) >= ranking.last.distance &&
           rank_distance(other) <= ranking.next[RANKS_A_ROUND - 1u].distance && in_view(eye, other);
}

FUNCTION Ranking add_rank(Ranking ranking, Rank rank) {
    rank = is_nearer(ranking.last, rank) ? rank : make_rank(BEYOND_ALL, BEYOND_ALL);
    for (uint i = 0u; i < RANKS_A_ROUND; i++) {
        Rank held = ranking.next[i];
        bool swaps = is_nearer(rank, held);
        ranking.next[i] = swaps ? rank : held;
        rank = swaps ? held : rank;
    }
    return ranking;
}

FUNCTION Ranking end_round(Ranking ranking) {
    Rank last = ranking.last;
    for (uint i = 0u; i < RANKS_A_ROUND; i++) {
        last = i < ranking.left ? ranking.next[i] : last;
    }
    bool is_done = ranking.left <= RANKS_A_ROUND || last.distance == BEYOND_ALL;
    return begin_round(last, is_done ? 0u : ranking.left - RANKS_A_ROUND);
}

#endif
