// What a schoolmate adds to a search. Under max_neighbors, those beyond the last rank are left out.
#include "../../model/neighbors.h"
#include "../../model/school.h"
#include "../fetch.glsl"
#include "../species.glsl"

Rank last_rank = Rank(BEYOND_ALL, BEYOND_ALL);

#ifndef FINDS_LAST_RANK
layout(binding = 6) uniform usamplerBuffer last_ranks; // from nearest.comp

void load_last_rank(uint slot) {
    if (USES(FEATURE_NEAREST) && species.rules.max_neighbors > 0u) {
        uvec2 words = texelFetch(last_ranks, int(slot)).xy;
        last_rank = Rank(words.x, words.y);
    }
}
#endif

bool is_within_rank(NeighborSample other, uint slot) {
    uint id = rank_distance(other) == last_rank.distance ? motion_at(source_of(slot)).id : 0u;
    return !is_nearer(last_rank, Rank(rank_distance(other), id));
}

Neighborhood visit_neighbor(Neighborhood near, Relation relation, Eye eye, NeighborSample other, uint packed_velocity,
                        uint slot) {
    int counts = !USES(FEATURE_NEAREST) || is_within_rank(other, slot) ? -1 : 0;
    return uses_zones(species) ? accumulate_zone(near, relation.senses, eye, other, packed_velocity, counts)
                               : accumulate(near, relation.senses, eye, other, packed_velocity, counts);
}
