// Leaves out the neighbors beyond the one that nearest.comp has found.
#include "../model/nearest.h"
#include "fetch.glsl"
#include "species.glsl"

layout(binding = 6) uniform usamplerBuffer last_ranks;

Rank last_rank = Rank(BEYOND_ALL, BEYOND_ALL);

void load_last_rank(uint slot) {
    if (USES(FEATURE_NEAREST) && species.rules.max_neighbors > 0u) {
        uvec2 words = texelFetch(last_ranks, int(slot)).xy;
        last_rank = Rank(words.x, words.y);
    }
}

// `counts` is -1 or 0, and so is the result.
int heeds(NeighborSample other, uint slot, int counts) {
    if (!USES(FEATURE_NEAREST) || counts == 0) {
        return counts;
    }
    uint id = rank_distance(other) == last_rank.distance ? motion_at(source_of(slot)).id : 0u;
    return is_nearer(last_rank, Rank(rank_distance(other), id)) ? 0 : -1;
}
