#include "sim/cpu/lanes/lanes.h"
#include "sim/cpu/lanes/move_batch.h"

void OWN(move_scalar)(const Model *model, const Batch *restrict batch,
                      const MoveInputs *restrict inputs, MoveOutputs *restrict next) {
    move_batch(model, batch, inputs, next, 0);
}
