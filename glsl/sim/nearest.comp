#version 430 core
// Finds each fish's farthest neighbor under max_neighbors. For a crowded fish, crowd.comp does it again.
#include "fetch.glsl"
#include "../model/neighbors.h"
#include "species.glsl"

#define Found Ranking
#define count_of(ranking) 0

Found visit(Found ranking, Relation relation, Swimmer fish, Eye eye, NeighborSample other, uint packed_velocity,
           uint slot) {
    if (may_rank(ranking, eye, other)) {
        ranking = add_rank(ranking, Rank(rank_distance(other), motion_at(source_of(slot)).id));
    }
    return ranking;
}

#include "search/search.glsl"
#include "search/totals.glsl"

layout(std430, binding = 7) writeonly buffer LastRanks { Rank last_ranks[]; };

void main() {
    if (is_past_end()) {
        return;
    }
    Motion motion = motion_at(source_of(item()));
    Swimmer fish = swimmer_from(species.tank, species.swim, motion, step_number);
    Ranking ranking = begin_round(Rank(0u, 0u), is_absent(motion) ? 0u : species.rules.max_neighbors);
    while (ranking.left > 0u) {
        SearchCost cost = no_cost();
        for (uint i = species.first_relation; i < species.first_other; i++) {
            search(ranking, cost, relations[i], fish, item(), USES(FEATURE_FOLDS), school_budget(species.rules));
        }
        ranking = end_round(ranking);
    }
    last_ranks[item()] = ranking.last;
    report_cut_loops();
}
