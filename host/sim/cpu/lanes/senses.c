// The two stages that search: the twins of glsl/sim/school.comp and watch.comp.
#include "sim/cpu/lanes/few.h"

FUNCTION SearchCost cost_at(const SearchSums *found, size_t i) {
    return (SearchCost){found->candidates[i], found->capped[i], found->unseen[i]};
}

static void end_searches(SearchSums *restrict found, Columns *restrict velocities, size_t lanes,
                         Relation relation) {
    for (size_t i = 0; i < lanes; i++) {
        SchoolSums mates = end_search((SchoolSums){found->sums[i].near, float3_at(velocities, 0, i),
                                                   carry_at(&found->carries, i)},
                                      relation);
        found->sums[i].near.velocity = mates.near.velocity;
        put_float3(velocities, 0, i, mates.velocity);
    }
}

static void school_batch(const Batch *restrict batch, const SearchSums *restrict found,
                         const Columns *restrict velocities, Relation last,
                         Columns *restrict steerings) {
    const Species species = *batch->species;
    const uint32_t step = batch->step;
    const size_t lanes = batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        Swimmer fish = swimmer_from(species.tank, species.swim, motion_at(&batch->motion, i), step);
        SchoolSums mates = end_search((SchoolSums){found->sums[i].near, float3_at(velocities, 0, i),
                                                   carry_at(&found->carries, i)},
                                      last);
        put_steering(steerings, i, school(species, fish, mates, cost_at(found, i)));
    }
}

// The twin of glsl/sim/nearest.comp.
static void rank_neighbors(const SearchSpace *space, const Batch *batch, Ranking *rankings) {
    const Species *species = batch->species;
    for (size_t i = 0; i < batch->count; i++) {
        rankings[i] = begin_round(make_rank(0, 0), species->rules.max_neighbors);
    }
    for (uint32_t left = 1; left > 0;) {
        SearchSums found = {.rankings = rankings, .is_ranking = true};
        for (uint32_t number = species->first_mate; number < species->first_watched; number++) {
            OWN(search)(space, batch, &space->relations[number], &found);
        }
        left = 0;
        for (size_t i = 0; i < batch->count; i++) {
            rankings[i] = end_round(rankings[i]);
            left |= rankings[i].left;
        }
    }
}

void OWN(school)(const SearchSpace *space, const Batch *batch, Columns *steerings) {
    const Relation *relation = space->relations + batch->species->first_mate;
    const Relation *last = space->relations + batch->species->first_watched - 1;
    SearchSums found = {0};
    Columns velocities = {0};
    Ranking rankings[BATCH_SIZE];
    if (batch->species->rules.max_neighbors > 0) {
        rank_neighbors(space, batch, rankings);
        found.rankings = rankings;
    }
    for (; relation < last; relation++) {
        OWN(search)(space, batch, relation, &found);
        end_searches(&found, &velocities, batch_lanes(batch), *relation);
    }
    OWN(search)(space, batch, last, &found);
    school_batch(batch, &found, &velocities, *last, steerings);
}

// Most fish see no other species, so these go one at a time, and only if they do.
void OWN(watch)(const SearchSpace *space, const Batch *batch, Alert *alerts) {
    const Species *species = batch->species;
    SearchSums found = {0};
    Threats threats[BATCH_SIZE];
    bool sees[BATCH_SIZE] = {false};
    for (size_t i = 0; i < batch_lanes(batch); i++) {
        threats[i] = no_threats();
        put_offer(&found.offers, i, no_offer());
    }
    for (uint32_t number = species->first_watched; number < species->relations_end; number++) {
        const Relation *relation = &space->relations[number];
        (relation->is_few ? OWN(search_few) : OWN(search))(space, batch, relation, &found);
        for (size_t i = 0; i < batch->count; i++) {
            if (found.sums[i].near.seen > 0) {
                Swimmer fish = swimmer_from(species->tank, species->swim,
                                            motion_at(&batch->motion, i), batch->step);
                threats[i] = add_threat(threats[i], species->tank, *relation, fish,
                                        found.sums[i].near, carry_at(&found.carries, i));
                put_carry(&found.carries, i, no_carry());
                found.sums[i].near = no_neighbors();
                sees[i] = true;
            }
        }
    }
    for (size_t i = 0; i < batch->count; i++) {
        threats[i].offer = offer_at(&found.offers, i);
        alerts[i] = sees[i] ? watch(species->rules, threats[i], cost_at(&found, i))
                            : alert_of(zero3(), 0, threats[i].offer, cost_at(&found, i));
    }
}
