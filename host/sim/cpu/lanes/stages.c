#define FEATURES 0u // the caller puts back the body of a fish that is absent

#include "sim/cpu/lanes/lanes.h"

#include "glsl/model/orient.h"

static void orient_batch(const Batch *restrict batch, MoveOutputs *restrict next) {
    const Species species = *batch->species;
    const size_t lanes = batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        put_body(&next->body, i,
                 orient(species, body_at(&next->body, i), motion_at(&next->motion, i)));
        interleave(&next->body, i);
    }
}

const Stages OWN(STAGES) = {OWN(deposit),     OWN(sort),     OWN(load),           OWN(describe),
                            OWN(gather),      OWN(store),    OWN(count_crowd),    OWN(offer),
                            OWN(react),       OWN(school),   OWN(add_solo_rules), OWN(attractor),
                            OWN(follow),      OWN(surround), OWN(move_plain),     OWN(move_full),
                            OWN(move_scalar), orient_batch};
