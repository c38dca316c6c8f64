// Visits the hits of all nine rows in one loop. A wave thus waits for its fish with the most hits in
// all, and not for the one with the most in each row. The searches differ in how that loop comes
// by the next row's mask.
#include "sift.glsl"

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

void push(inout uint end, uint base, uint bits) {
    queue[end] = uvec2(base, bits);
    end += bits != 0u ? uint(GROUP_SIZE) : 0u;
}

void visit_hits(inout Found found, Searcher searcher, ivec3 viewpoint, Masks a, Masks b, Masks c) {
    uint end = gl_LocalInvocationID.x;
    push(end, a.base.x, a.bits.x);
    push(end, a.base.y, a.bits.y);
    push(end, a.base.z, a.bits.z);
    push(end, b.base.x, b.bits.x);
    push(end, b.base.y, b.bits.y);
    push(end, b.base.z, b.bits.z);
    push(end, c.base.x, c.bits.x);
    push(end, c.base.y, c.bits.y);
    uvec2 row = uvec2(c.base.z, c.bits.z);
    ivec3 counts = bitCount(a.bits) + bitCount(b.bits) + bitCount(c.bits);
    for (int left = counts.x + counts.y + counts.z; left > 0; left--) {
        if (row.y == 0u) {
            end -= uint(GROUP_SIZE);
            row = queue[end];
        }
        visit_next_hit(found, searcher, viewpoint, row);
    }
}

#else

// The masks stay in registers, which cannot be indexed. So each round compares its own number with
// that of every row's first hit.
ivec3 first_hits(Masks masks, inout int total) {
    ivec3 counts = bitCount(masks.bits);
    ivec3 firsts = total + ivec3(0, counts.x, counts.x + counts.y);
    total = firsts.z + counts.z;
    return firsts;
}

// Of rows that start at the same hit, all but the last are empty.
uvec2 row_from(int hit, ivec3 firsts, Masks masks, uvec2 row) {
    row = hit == firsts.x ? uvec2(masks.base.x, masks.bits.x) : row;
    row = hit == firsts.y ? uvec2(masks.base.y, masks.bits.y) : row;
    return hit == firsts.z ? uvec2(masks.base.z, masks.bits.z) : row;
}

void visit_hits(inout Found found, Searcher searcher, ivec3 viewpoint, Masks a, Masks b, Masks c) {
    int total = 0;
    ivec3 firsts_a = first_hits(a, total);
    ivec3 firsts_b = first_hits(b, total);
    ivec3 firsts_c = first_hits(c, total);
    uvec2 row = uvec2(0u);
    for (int hit = 0; hit < total; hit++) {
        row = row_from(hit, firsts_c, c, row_from(hit, firsts_b, b, row_from(hit, firsts_a, a, row)));
        visit_next_hit(found, searcher, viewpoint, row);
    }
}

#endif
