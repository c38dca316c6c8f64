// `move` for a batch, compiled with the FEATURES of the file that includes this.
#include "glsl/model/move.h"

FUNCTION void move_batch(const Model *model, const Batch *restrict batch,
                         const Knowledge *restrict known, Outcome *restrict next) {
    const Species species = *batch->species;
    const Sea sea = {model->scenery, model->samples};
    const uint32_t step = batch->step;
    const size_t lanes = USES(~WARY_FEATURES) ? batch->count : batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        Life life = {motion_at(&batch->motion, i),
                     USES(FEATURE_MINDS) ? mind_at(&known->mind, i) : calm_mind()};
        Findings found = {steering_at(&known->steering, i),
                          USES(FEATURE_WATCH) ? alert_at(&known->alert, i) : no_alert(),
                          {NO_CLAIM, life.motion}};
        if (USES(FEATURE_HUNTS)) {
            found.prey = (Prey){known->prey_claim[i], motion_at(&known->prey, i)};
        }
        Swimmer fish = swimmer_from(species.tank, species.build, life.motion, step);
        life = move_among(sea, species, fish, life, found,
                          USES(FEATURE_LURES) ? longing_at(&known->longing, i) : no_longing(),
                          USES(FEATURE_OBSTACLES) ? surroundings_at(&known->surroundings, i)
                                                  : within_walls(species, fish));
        put_motion(&next->motion, i, life.motion);
        if (USES(FEATURE_MINDS)) {
            put_mind(&next->mind, i, life.mind);
        }
    }
}
