// `move` for a batch, compiled with the FEATURES of the file that includes this.
#include "glsl/model/move.h"

// What a species surely does or does not do. It is a constant in each caller, since a vector loop
// works out both sides of any choice that is left in it.
enum { NEVER_HUNTS = 1, NEVER_MEANDERS = 2, WRAPS = 4 };

FUNCTION void move_batch(const Model *model, const Batch *restrict batch,
                         const MoveInputs *restrict inputs, MoveOutputs *restrict next, int known) {
    Species species = *batch->species;
    species.params.meander = known & NEVER_MEANDERS ? 0 : species.params.meander;
    species.tank.wraps = known & WRAPS ? 1 : species.tank.wraps;
    const SceneryRef env = {model->scenery, model->samples};
    const size_t lanes = USES(~FULL_FEATURES) ? batch->count : batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        Agent agent = {motion_at(&batch->motion, i), USES(FEATURE_BEHAVIORS)
                                                         ? behavior_at(&inputs->behavior, i)
                                                         : calm_behavior()};
        SearchResults found = {steering_at(&inputs->steering, i),
                               USES(FEATURE_OTHERS) ? alert_at(&inputs->alert, i) : no_alert(),
                               {NO_CLAIM, agent.motion}};
        if (USES(FEATURE_HUNTS) && !(known & NEVER_HUNTS)) {
            found.prey = (Prey){inputs->prey_claim[i], motion_at(&inputs->prey, i)};
        }
        Swimmer fish = batch_swimmer(batch, i);
        agent = move_among(env, species, fish, agent, found,
                           USES(FEATURE_ATTRACTORS) ? attraction_at(&inputs->attraction, i)
                                                    : no_attraction(),
                           USES(FEATURE_PATHS) ? inputs->place[i] : 0,
                           USES(FEATURE_OBSTACLES) ? surroundings_at(&inputs->surroundings, i)
                                                   : within_walls(species, fish));
        put_motion(&next->motion, i, agent.motion);
        interleave(&next->motion, i);
        if (USES(FEATURE_BEHAVIORS)) {
            put_behavior(&next->behavior, i, agent.behavior);
        }
    }
}
