// The table in which glsl/model/nearby.h looks up the obstacles near a point.
#ifndef SHOAL_SIM_MODEL_SLABS_H
#define SHOAL_SIM_MODEL_SLABS_H

#include "glsl/model/scenery.h"

#include <stddef.h>

// Fills in the scenery's slabs from its obstacles. They serve any range, and are tightest at the
// usual one, in meters.
void slabs_mark(Scenery *scenery, Tank tank, float usual_range);

// How much of Slabs is in use.
static inline size_t slabs_bytes(Tank tank) {
    return offsetof(Slabs, masks) + (1 + (tank.obstacle_count + 31) / 32) * sizeof(SlabMasks);
}

#endif
