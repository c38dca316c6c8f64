#define FEATURES 0u // the caller puts back the body of a fish that is absent

#include "sim/cpu/lanes/lanes.h"

#include "glsl/model/orient.h"

void OWN(orient)(const Batch *restrict batch, MoveOutputs *restrict next) {
    const Species species = *batch->species;
    const size_t lanes = batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        put_body(&next->body, i,
                 orient(species, body_at(&next->body, i), motion_at(&next->motion, i)));
        interleave(&next->body, i);
    }
}

#define STAGE_FUNCTION(result, name, parameters) OWN(name),
const Stages OWN(STAGES) = {CPU_STAGES(STAGE_FUNCTION)};
