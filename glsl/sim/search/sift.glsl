// The strategies that first sift candidates by their rough positions, 32 at a time into a bit mask,
// and fetch records for the hits alone. Under a third of the candidates are hits.
//
// LOOP_SIFT meets the hits of each mask at once, and LOOP_QUEUE later.
#include "../rough.glsl"

struct Hits {
    uint first; // the slot of bit 0: a multiple of 4
    uint mask;
    ivec3 viewpoint;
};

float sift_limit; // a squared distance that every fish in range is under

void begin_hits(Searcher searcher);
void take_hits(inout Found found, Searcher searcher, Hits hits, uint seams);

void begin_spans(Searcher searcher) {
    Grid grid = searcher.relation.grid;
    Senses senses = searcher.relation.senses;
    // Two ticks cover the rounding of offsets, and that of these floats.
    precise float tick = uintBitsToFloat((127u + uint(senses.shift) + grid.sift_shift) << 23);
    precise float reach = (senses.sight + 2.0) * tick + ROUGH_ERROR;
    precise float limit = reach * reach;
    sift_limit = searcher.folds && grid_folds(grid) ? 1.0e30 : limit;
    begin_hits(searcher);
}

// 1 if it may be in range, else 0. The squares are too large to have a fraction.
float sift_one(uint rough, uvec3 backward) {
    vec3 offset = vec3(ivec3(unpack_rough(rough) + backward));
    float room = multiply_add(-offset.z, offset.z, sift_limit);
    return saturate(multiply_add(-offset.x, offset.x, multiply_add(-offset.y, offset.y, room)));
}

uint sift_four(uvec4 four, uvec3 backward) {
    float high = multiply_add(sift_one(four.w, backward), 2.0, sift_one(four.z, backward));
    float low = multiply_add(sift_one(four.y, backward), 2.0, sift_one(four.x, backward));
    return uint(multiply_add(high, 4.0, low));
}

void take_span(inout Found found, Searcher searcher, Span span, uint first, uint end) {
    // One short of the negative, which a compiler would turn into a subtraction that takes no shift.
    uvec3 backward = ~rough_scale(searcher.relation.grid, span.viewpoint);
    while (first < end) {
        uint base = first & ~3u;
        uint last = min(end - 1u, base + 31u);
        uint mask = 0u;
        int lowest = int(first >> 2);
        for (int quad = int(last >> 2); quad >= lowest; quad--) {
            mask = mask << 4 | sift_four(four_roughs(quad), backward);
        }
        uint own = searcher.slot - base;
        mask &= ~0u << (first - base) & ~0u >> (base + 31u - last) & ~(uint(own < 32u) << (own & 31u));
        take_hits(found, searcher, Hits(base, mask, span.viewpoint), span.seams);
        first = last + 1u;
    }
}

void visit_next_hit(inout Found found, Searcher searcher, inout Hits hits) {
    uint slot = hits.first + uint(findLSB(hits.mask));
    hits.mask &= hits.mask - 1u;
    uvec4 record = record_at(slot);
    NeighborSample other = sample_record(searcher, hits.viewpoint, record);
    if (in_range(searcher.relation.senses, other)) {
        visit_record(found, searcher, other, record, slot, true);
    }
}

void visit_hits(inout Found found, Searcher searcher, Hits hits) {
    while (hits.mask != 0u) {
        visit_next_hit(found, searcher, hits);
    }
}

#if LOOP == LOOP_SIFT

void begin_hits(Searcher searcher) {}

void take_hits(inout Found found, Searcher searcher, Hits hits, uint seams) {
    visit_hits(found, searcher, hits);
}

void end_spans(inout Found found, Searcher searcher) {}

#endif
