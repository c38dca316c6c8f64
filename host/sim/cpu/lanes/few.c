#include "sim/cpu/lanes/few.h"

#include "glsl/model/grid.h"

FUNCTION NeighborSample sample_from(const Batch *batch, size_t i, Relation relation, Eye eye,
                                    int3 other) {
    return sample_neighbor(relation.senses, eye,
                           offset_to(relation.grid, true, int3_at(&batch->motion, 0, i), other));
}

FUNCTION bool perceives(const Batch *batch, size_t i, Relation relation, NeighborSample other) {
    return (int)in_range(relation.senses, other) & (int)!is_absent(motion_at(&batch->motion, i));
}

static void offer_to(const Batch *restrict batch, Relation relation, Eye eye, Motion hunter,
                     BehaviorState behavior, uint32_t slot, Columns *restrict offers) {
    const size_t lanes = batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        NeighborSample other = sample_from(batch, i, relation, eye, hunter.position);
        Offer best = offer_at(offers, i);
        Offer better = consider_hunter(best, relation, motion_at(&batch->motion, i).id, other,
                                       hunter.id, behavior, slot);
        put_offer(offers, i, choose_offer(perceives(batch, i, relation, other), better, best));
    }
}

static void mark_perceivers(const Batch *restrict batch, Relation relation, Eye eye, int3 other,
                            uint32_t *restrict marks) {
    const size_t lanes = batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        marks[i] |= perceives(batch, i, relation, sample_from(batch, i, relation, eye, other));
    }
}

FUNCTION Swimmer swimmer_at(const Batch *batch, size_t i) {
    const Species *species = batch->species;
    return swimmer_from(species->tank, species->swim, motion_at(&batch->motion, i), batch->step);
}

static Neighborhood accumulate_few(const SearchSpace *space, const Batch *batch, size_t i,
                                   Relation relation, uint32_t first, uint32_t end) {
    Swimmer fish = swimmer_at(batch, i);
    Eye eye = eye_of(relation, fish);
    Neighborhood near = no_neighbors();
    for (uint32_t slot = first; slot < end; slot++) {
        Record record = space->bins->records[slot];
        NeighborSample other = sample_from(batch, i, relation, eye, record.position);
        if (!in_range(relation.senses, other)) {
            continue;
        }
        near = relation.kind == RELATION_DODGE
                   ? accumulate_body(near, batch->species->tank, relation, fish, other,
                                     record.packed_velocity,
                                     space->fish.body[space->bins->source[slot]].orientation)
                   : accumulate(near, relation.senses, eye, other, record.packed_velocity, -1);
    }
    return near;
}

void OWN(search_few)(const SearchSpace *space, const Batch *batch, const Relation *relation,
                     SearchSums *found) {
    const Bins *bins = space->bins;
    const uint32_t first = bins->bucket_start[relation->grid.first_bucket];
    const uint32_t end = bins->bucket_start[relation->grid.absent_bucket];
    // For its rounding, which all have in common.
    const Eye eye = eye_of(*relation, swimmer_at(batch, 0));
    _Alignas(64) uint32_t marks[BATCH_SIZE] = {0};
    for (uint32_t slot = first; slot < end; slot++) {
        uint32_t from = bins->source[slot];
        if (relation->kind == RELATION_HUNTED) {
            offer_to(batch, *relation, eye, space->fish.motion[from], space->fish.behavior[from],
                     from, &found->offers);
        } else {
            mark_perceivers(batch, *relation, eye, bins->records[slot].position, marks);
        }
    }
    for (size_t i = 0; i < batch->count; i++) {
        if (marks[i]) {
            found->sums[i].near = accumulate_few(space, batch, i, *relation, first, end);
        }
    }
}
