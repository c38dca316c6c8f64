// The neighbor search, where most of a step's time goes. The shader that includes it first defines
// what it gathers, and how a candidate adds to that if `counts` is -1 and not 0:
//
//     struct Found { ... };
//     Found meet(Found found, Relation relation, Swimmer fish, Eye eye, NeighborSample other,
//                uint packed velocity, uint slot, int counts);
//
// Loops here test at their top. Mesa 22's llvmpipe spoils what a `do` loop leaves behind.
//
// The walk cuts the rows around a fish into spans of records, and hands them to the strategy that
// LOOP names. A strategy must meet each record that is in range once, at any time up to its end:
//
//     void begin_spans(Searcher searcher);
//     void take_span(inout Found found, Searcher searcher, Span span, uint first, uint end);
//     void end_spans(inout Found found, Searcher searcher);
#include "../../model/grid.h"
#include "../../model/neighbors.h"
#include "../species.glsl"
#include "kinds.h"

#ifndef LOOP
#define LOOP LOOP_MASKED
#define FETCH FETCH_TEXTURE
#endif

#include "bins.glsl"

layout(std430, binding = 1) readonly buffer Relations { Relation relations[]; };
layout(std430, binding = 2) buffer Totals { Counters totals; };

struct Searcher {
    Relation relation;
    Swimmer fish;
    Eye eye;
    uint slot; // the fish's own, which is no neighbor
    bool folds;
    ivec3 viewpoint; // within the seams
    Seams seams;
};

// Unless offsets are folded, their rounding can be taken off the viewpoint once and for all.
Searcher searcher_for(Relation relation, Swimmer fish, uint slot, bool folds) {
    Eye eye = eye_of(relation, fish);
    Seams seams = seams_near(relation.grid, fish.position);
    int rounding = USES(FEATURE_WRAPS) && folds ? 0 : int(eye.rounding);
    eye.rounding -= uint(rounding);
    seams.viewpoint -= rounding;
    return Searcher(relation, fish, eye, slot, folds, fish.position - rounding, seams);
}

NeighborSample sample_record(Searcher searcher, ivec3 viewpoint, uvec4 record) {
    ivec3 offset = offset_to(searcher.relation.grid, searcher.folds, viewpoint, ivec3(record.xyz));
    return sample_neighbor(searcher.relation.senses, searcher.eye, offset);
}

void visit_record(inout Found found, Searcher searcher, NeighborSample other, uvec4 record, uint slot, bool counts) {
    found = visit(found, searcher.relation, searcher.fish, searcher.eye, other, record.w, slot, counts ? -1 : 0);
}

#if LOOP < LOOP_SIFT
#include "direct.glsl"
#else
#include "sift.glsl"
#endif
#if LOOP == LOOP_QUEUE
#include "queue.glsl"
#endif

// Returns whether it left any candidate out. Without `sampling`, it takes every candidate as long as
// the budget lasts. With it, it takes one bucket at a time, and of an overfull one only its sample.
bool walk(inout Found found, inout SearchCost cost, Searcher searcher, bool sampling) {
    Grid grid = searcher.relation.grid;
    ivec3 at = grid_coordinates(grid, searcher.fish.position);
    Interval rows = cells_within(grid.y, at.y, grid.y.reach);
    Interval layers = cells_within(grid.z, at.z, grid.z.reach);

    bool capped = false;
    begin_spans(searcher);
    for (int z = layers.first; z <= layers.last; z++) {
        float gap_z = gap_to(grid.z, at.z, z);
        for (int y = rows.first; y <= rows.last; y++) {
            Interval row = clip_row(grid, at, gap_to(grid.y, at.y, y), gap_z);
            for (int x = row.first; x <= row.last;) {
                Span span = span_from(grid, searcher.viewpoint, searcher.seams, ivec3(x, y, z),
                                      sampling ? 1 : row.last - x + 1);
                x += span.cells;
                uint first = bucket_word(span.bucket);
                uint size = bucket_word(span.bucket + uint(span.cells)) - first;
                uint taken = size;
                if (sampling && size > grid.sample_size) {
                    taken = bucket_word(sample_counter(grid, first));
                } else if (!sampling && USES(FEATURE_SAMPLES) && searcher.relation.is_few == 0u && (capped || cost.candidates + size > species.rules.budget)) {
                    taken = 0u;
                }
                capped = capped || taken < size;
                cost.candidates += searcher.relation.is_few == 0u ? taken : 0u;
                int before = count_of(found);
                take_span(found, searcher, span, first, first + taken);
                if (sampling) {
                    end_spans(found, searcher);
                    cost.unseen += unseen_among(size, taken, uint(count_of(found) - before));
                }
            }
        }
    }
    end_spans(found, searcher);
    return capped;
}

// For a species whose few fish are all in one cell, and can never be a crowd.
void search_few(inout Found found, inout SearchCost cost, Relation relation, Swimmer fish) {
    Searcher searcher = searcher_for(relation, fish, 0u, true);
    uint first = bucket_word(relation.grid.first_bucket);
    uint end = bucket_word(relation.grid.absent_bucket);
    for (uint slot = first; slot < end; slot++) {
        uvec4 record = record_at(slot);
        NeighborSample other = sample_record(searcher, searcher.viewpoint, record);
        if (in_range(relation.senses, other)) {
            visit_record(found, searcher, other, record, slot, true);
        }
    }
}

// Whether a fish is capped depends on the buckets' sizes alone, never on the order within them.
void search(inout Found found, inout SearchCost cost, Relation relation, Swimmer fish, uint slot,
            bool folds) {
    Searcher searcher = searcher_for(relation, fish, slot, folds);
    Found before = found;
    uint spent = cost.candidates;
    bool capped = false;
    for (int attempt = 0; attempt < 1 + int(capped); attempt++) {
        found = before;
        cost.candidates = spent;
        capped = walk(found, cost, searcher, attempt > 0);
    }
    cost.sampled |= uint(capped);
    if (loops_are_spent()) {
        atomicOr(totals.loop_was_cut, 1u);
    }
}
