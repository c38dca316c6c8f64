#include "sim/cpu/move_features.h"

#define FEATURES PLAIN_FEATURES

#include "sim/cpu/lanes/lanes.h"
#include "sim/cpu/lanes/move_batch.h"

void OWN(move_plain)(const Model *model, const Batch *restrict batch,
                     const MoveInputs *restrict inputs, MoveOutputs *restrict next) {
    if (batch->species->tank.wraps) {
        move_batch(model, batch, inputs, next, WRAPS);
    } else {
        move_batch(model, batch, inputs, next, 0);
    }
}
