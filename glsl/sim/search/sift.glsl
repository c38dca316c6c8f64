// A quick test of range on rough positions, four to a fetch. It lets through every fish in range and
// few others, so that whole records are fetched for under a third of the candidates.
#include "../rough.glsl"
#include "rows.glsl"

#define MASK_SLOTS 32u

// The candidates that passed, in three rows.
struct Masks {
    uvec3 base; // the slot of bit 0, a multiple of 4; plus 1 across the seam of y, and 2 across that of z
    uvec3 bits;
};

// A squared distance, in steps of a rough position, that every fish in range is under.
int sift_limit(Searcher searcher) {
    Grid grid = searcher.relation.grid;
    Senses senses = searcher.relation.senses;
    // Two ticks cover the rounding of offsets, and that of these floats.
    precise float tick = uintBitsToFloat((127u + uint(senses.shift) + grid.sift_shift - ROUGH_SHIFT) << 23);
    precise float reach = (senses.sight + 2.0) * tick + ROUGH_ERROR;
    precise float limit = min(reach * reach + 1.0, 1.0e7);
    return searcher.folds && grid_folds(grid) ? 10000000 : int(limit);
}

// Shifts a bit into the mask: 1 if the fish may be in range.
uint sift_one(uint mask, uint rough, uint own, int limit) {
    ivec3 offset = rough_offset(rough, own);
    int excess = offset.x * offset.x + (offset.y * offset.y + (offset.z * offset.z - limit));
    return mask << 1 | uint(excess) >> 31;
}

uint sift_four(uint mask, uvec4 four, uint own, int limit) {
    mask = sift_one(sift_one(mask, four.w, own, limit), four.z, own, limit);
    return sift_one(sift_one(mask, four.y, own, limit), four.x, own, limit);
}

// Sifts the slots of each row that come after the first `skipped`, as many as a mask holds. `own` is
// the rough viewpoint for each row. A row's last fetches may pass its end: the buffer is padded.
Masks sift_rows(Searcher searcher, Rows rows, uint skipped, uvec3 own, uvec3 seams, int limit) {
    uvec3 base = min((rows.first & ~3u) + skipped, rows.end & ~3u);
    uvec3 low = max(rows.first, min((rows.first & ~3u) + skipped, rows.end)) - base;
    uvec3 high = min(rows.end - base, MASK_SLOTS);
    uvec3 quad = base >> 2;
    uvec3 bits = uvec3(0u);
    for (int k = int((max(high.x, max(high.y, high.z)) + 3u) >> 2) - 1; k >= 0; k--) {
        bits = uvec3(sift_four(bits.x, four_roughs(quad.x + uint(k)), own.x, limit),
                     sift_four(bits.y, four_roughs(quad.y + uint(k)), own.y, limit),
                     sift_four(bits.z, four_roughs(quad.z + uint(k)), own.z, limit));
    }
    uvec3 within = ~uvec3(0u) << low & ~uvec3(0u) >> ((MASK_SLOTS - high) & 31u) & uvec3(ivec3(low - high) >> 31);
    uvec3 itself = searcher.slot - base;
    return Masks(base | seams, bits & within & ~(uvec3(lessThan(itself, uvec3(MASK_SLOTS))) << (itself & 31u)));
}
