// Visits the hits of all nine rows in one loop. A wave thus waits for its fish with the most hits in
// all, and not for the one with the most in each row. The searches differ in how that loop comes
// by the next row's mask.
#include "searcher.glsl"

// The candidates that passed the sift, in three rows.
struct Masks {
    uvec3 base; // the slot of bit 0, a multiple of 4; plus 1 across the seam of y, and 2 across that of z
    uvec3 bits;
};

// `row` is a Masks' base and bits, and loses its lowest bit. `viewpoint` is right for x already.
void visit_next_hit(inout Found found, Searcher searcher, ivec3 viewpoint, inout uvec2 row) {
    uint slot = (USES(FEATURE_WRAPS) ? row.x & ~3u : row.x) + uint(findLSB(row.y));
    row.y &= row.y - 1u;
    viewpoint.y = USES(FEATURE_WRAPS) && (row.x & 1u) != 0u ? searcher.seams.viewpoint.y : viewpoint.y;
    viewpoint.z = USES(FEATURE_WRAPS) && (row.x & 2u) != 0u ? searcher.seams.viewpoint.z : viewpoint.z;
    visit_slot(found, searcher, viewpoint, slot);
}

// OpenGL 4.3 promises 32 KiB of shared memory, which holds no queue for a larger group.
#if LOOP == LOOP_QUEUE && GROUP_SIZE <= 512

// The masks that are not empty wait in shared memory. Each invocation touches only its own column of
// it, so there is no barrier.
shared uvec2 queue[8 * GROUP_SIZE];

struct Hits {
    int count;
    uint end;  // of the queue; it steps by GROUP_SIZE
    uvec2 row; // the latest, which is not in the queue
};

Hits no_hits() {
    return Hits(0, gl_LocalInvocationID.x, uvec2(0u));
}

void add_row(inout Hits hits, uint base, uint bits) {
    if (hits.row.y != 0u) {
        queue[hits.end] = hits.row;
        hits.end += uint(GROUP_SIZE);
    }
    hits.row = uvec2(base, bits);
    hits.count += bitCount(bits);
}

void add_hits(inout Hits hits, Masks masks) {
    add_row(hits, masks.base.x, masks.bits.x);
    add_row(hits, masks.base.y, masks.bits.y);
    add_row(hits, masks.base.z, masks.bits.z);
}

void visit_hits(inout Found found, Searcher searcher, ivec3 viewpoint, Hits hits) {
    for (int hit = 0; hit < hits.count; hit++) {
        if (hits.row.y == 0u) {
            hits.end -= uint(GROUP_SIZE);
            hits.row = queue[hits.end];
        }
        visit_next_hit(found, searcher, viewpoint, hits.row);
    }
}

#else

// The masks stay in registers, which cannot be indexed. So the loop compares the number of each hit
// with that of every row's first.
struct Hits {
    int count;
    Masks front, middle, back;
};

Hits no_hits() {
    Masks none = Masks(uvec3(0u), uvec3(0u));
    return Hits(0, none, none, none);
}

void add_hits(inout Hits hits, Masks masks) {
    ivec3 counts = bitCount(masks.bits);
    hits = Hits(hits.count + counts.x + counts.y + counts.z, hits.middle, hits.back, masks);
}

// The number of the first hit in each of three rows, and then in the row after them.
ivec4 first_hits(Masks masks, int before) {
    ivec3 counts = bitCount(masks.bits);
    return ivec4(before, before + counts.x, before + counts.x + counts.y, before + counts.x + counts.y + counts.z);
}

// Of rows that start at the same hit, all but the last are empty.
uvec2 row_from(int hit, Masks masks, ivec4 firsts, uvec2 row) {
    row = hit == firsts.x ? uvec2(masks.base.x, masks.bits.x) : row;
    row = hit == firsts.y ? uvec2(masks.base.y, masks.bits.y) : row;
    return hit == firsts.z ? uvec2(masks.base.z, masks.bits.z) : row;
}

void visit_hits(inout Found found, Searcher searcher, ivec3 viewpoint, Hits hits) {
    ivec4 front = first_hits(hits.front, 0);
    ivec4 middle = first_hits(hits.middle, front.w);
    ivec4 back = first_hits(hits.back, middle.w);
    uvec2 row = uvec2(0u);
    for (int hit = 0; hit < hits.count; hit++) {
        row = row_from(hit, hits.back, back, row_from(hit, hits.middle, middle, row_from(hit, hits.front, front, row)));
        visit_next_hit(found, searcher, viewpoint, row);
        LAST_TURN_IF(hit + 1 == hits.count)
    }
}

#endif
