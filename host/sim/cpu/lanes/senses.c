// The two stages that search: the twins of glsl/sim/school.comp and watch.comp.
#include "sim/cpu/lanes/few.h"

FUNCTION Effort effort_at(const Finds *finds, size_t i) {
    return (Effort){finds->candidates[i], finds->capped[i]};
}

static void end_searches(Finds *restrict finds, Columns *restrict velocities, size_t lanes,
                         Relation relation) {
    for (size_t i = 0; i < lanes; i++) {
        Company company =
            end_search((Company){finds->sums[i].near, float3_at(velocities, 0, i)}, relation);
        finds->sums[i].near.velocity = company.near.velocity;
        put_float3(velocities, 0, i, company.velocity);
    }
}

static void school_batch(const Batch *restrict batch, const Finds *restrict finds,
                         const Columns *restrict velocities, Relation last,
                         Columns *restrict steerings) {
    const Species species = *batch->species;
    const uint32_t step = batch->step;
    const size_t lanes = batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        Swimmer fish =
            swimmer_from(species.tank, species.build, motion_at(&batch->motion, i), step);
        Company company =
            end_search((Company){finds->sums[i].near, float3_at(velocities, 0, i)}, last);
        put_steering(steerings, i, school(species, fish, company, effort_at(finds, i)));
    }
}

void OWN(school)(const Survey *survey, const Batch *batch, Columns *steerings) {
    const Relation *relation = survey->relations + batch->species->first_mate;
    const Relation *last = survey->relations + batch->species->first_watched - 1;
    Finds finds = {0};
    Columns velocities = {0};
    for (; relation < last; relation++) {
        OWN(search)(survey, batch, relation, &finds);
        end_searches(&finds, &velocities, batch_lanes(batch), *relation);
    }
    OWN(search)(survey, batch, last, &finds);
    school_batch(batch, &finds, &velocities, *last, steerings);
}

// Most fish see no other species, so these go one at a time, and only if they do.
void OWN(watch)(const Survey *survey, const Batch *batch, Alert *alerts) {
    const Species *species = batch->species;
    Finds finds = {0};
    Vigil vigils[BATCH_SIZE];
    bool sees[BATCH_SIZE] = {false};
    for (size_t i = 0; i < batch_lanes(batch); i++) {
        vigils[i] = no_vigil();
        put_offer(&finds.offers, i, no_offer());
    }
    for (uint32_t number = species->first_watched; number < species->relations_end; number++) {
        const Relation *relation = &survey->relations[number];
        (survey->watches_grids ? OWN(search) : OWN(search_few))(survey, batch, relation, &finds);
        for (size_t i = 0; i < batch->count; i++) {
            if (finds.sums[i].near.seen > 0) {
                Swimmer fish = swimmer_from(species->tank, species->build,
                                            motion_at(&batch->motion, i), batch->step);
                vigils[i] =
                    add_sighting(vigils[i], species->tank, *relation, fish, finds.sums[i].near);
                finds.sums[i].near = no_neighbors();
                sees[i] = true;
            }
        }
    }
    for (size_t i = 0; i < batch->count; i++) {
        vigils[i].offer = offer_at(&finds.offers, i);
        alerts[i] = sees[i] ? watch(species->rules, vigils[i], effort_at(&finds, i))
                            : alert_of(zero3(), 0, vigils[i].offer, effort_at(&finds, i));
    }
}
