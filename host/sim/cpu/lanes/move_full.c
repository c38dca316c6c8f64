#include "sim/cpu/move_features.h"

#define FEATURES FULL_FEATURES

#include "sim/cpu/lanes/lanes.h"
#include "sim/cpu/lanes/move_batch.h"

void OWN(move_full)(const Model *model, const Batch *restrict batch,
                    const MoveInputs *restrict inputs, MoveOutputs *restrict next) {
    if (batch->species->rules.hunt > 0) {
        move_batch(model, batch, inputs, next, 0);
    } else {
        move_batch(model, batch, inputs, next, NEVER_HUNTS);
    }
}
