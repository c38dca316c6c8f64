// A quick test of range on rough positions, four to a fetch. It lets through every fish in range and
// few others, so that whole records are fetched for under a third of the candidates.
#include "rough.glsl"
#include "searcher.glsl"

#define MASK_SLOTS 32

// A squared distance, on the scale of a rough offset, that every fish in range is under.
float sift_limit(Searcher searcher) {
    Grid grid = searcher.relation.grid;
    Senses senses = searcher.relation.senses;
    // Two ticks cover the rounding of offsets, and that of these floats.
    precise float tick = uintBitsToFloat((127u + uint(senses.shift) + grid.sift_shift) << 23);
    precise float reach = (senses.radius + 2.0) * tick + ROUGH_ERROR;
    precise float limit = reach * reach;
    return searcher.folds && grid_folds(grid) ? 1.0e30 : limit;
}

// 1 if the fish may be in range, else 0. The squares are too large to have a fraction.
float sift_one(uint rough, uint own, float limit) {
    vec3 offset = rough_offset(rough, own);
    float room = multiply_add(-offset.z, offset.z, limit);
    return saturate(multiply_add(-offset.x, offset.x, multiply_add(-offset.y, offset.y, room)));
}

uint sift_four(uvec4 four, uint own, float limit) {
    float high = multiply_add(sift_one(four.w, own, limit), 2.0, sift_one(four.z, own, limit));
    float low = multiply_add(sift_one(four.y, own, limit), 2.0, sift_one(four.x, own, limit));
    return uint(multiply_add(high, 4.0, low));
}

// A bit for each slot from `base` on that lies in the row and may be in range of the rough viewpoint
// `own`. `base` is a multiple of 4.
uint sift(Searcher searcher, uint base, uint row_first, uint row_end, uint own) {
    float limit = sift_limit(searcher);
    int low = max(int(row_first - base), 0);
    int high = min(int(row_end - base), MASK_SLOTS);
    int lowest = int(base >> 2);
    uint mask = 0u;
    for (int quad = lowest + (high > low ? (high - 1) >> 2 : -1); quad >= lowest; quad--) {
        mask = mask << 4 | sift_four(four_roughs(quad), own, limit);
        LAST_TURN_IF(quad == lowest)
    }
    uint itself = searcher.slot - base;
    return mask & ~0u << low & ~0u >> (-high & 31) & ~(uint(itself < uint(MASK_SLOTS)) << (itself & 31u));
}
