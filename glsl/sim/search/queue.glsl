// Keeps each fish's masks until its walk ends, and then meets all hits in one loop. A wave thus waits
// for the fish with the most hits in all, and not for the one with the most in each row.
//
// One mask is in registers, and the others are in shared memory. Each invocation touches
// only its own column of that, so there is no barrier.

// With the one in registers, that is one for each of nine rows. OpenGL 4.3 promises 32 KiB.
const uint QUEUE_LENGTH = min(8u, 4096u / uint(GROUP_SIZE));

// Twice the first slot, over a bit for each axis that is seen across a seam; and the mask.
shared uvec2 queue[QUEUE_LENGTH * uint(GROUP_SIZE)];

uint queue_end; // steps by GROUP_SIZE
Hits held;

void begin_hits(Searcher searcher) {
    queue_end = gl_LocalInvocationID.x;
    held = Hits(0u, 0u, searcher.viewpoint);
}

void push(Hits hits, uint seams) {
    queue[queue_end] = uvec2(hits.first << 1 | seams, hits.mask);
    queue_end += uint(GROUP_SIZE);
}

Hits pop(Searcher searcher) {
    queue_end -= uint(GROUP_SIZE);
    uvec2 entry = queue[queue_end];
    int seams = USES(FEATURE_WRAPS) ? int(entry.x) : 0;
    ivec3 crosses = ivec3(bitfieldExtract(seams, 0, 1), bitfieldExtract(seams, 1, 1), bitfieldExtract(seams, 2, 1));
    return Hits(entry.x >> 1 & ~3u, entry.y, (searcher.seams.viewpoint & crosses) | (searcher.viewpoint & ~crosses));
}

void take_hits(inout Found found, Searcher searcher, Hits hits, uint seams) {
    if (held.mask == 0u) {
        held = hits;
    } else if (queue_end >= QUEUE_LENGTH * uint(GROUP_SIZE)) {
        visit_hits(found, searcher, hits);
    } else if (hits.mask != 0u) {
        push(hits, seams);
    }
}

void end_spans(inout Found found, Searcher searcher) {
    while (held.mask != 0u) {
        visit_next_hit(found, searcher, held);
        if (held.mask == 0u && queue_end >= uint(GROUP_SIZE)) {
            held = pop(searcher);
        }
    }
}
