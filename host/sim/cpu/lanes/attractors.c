// The twin of `lures` in glsl/model/attractors.h, with the loop over the fish inside that over the
// lures.
#include "sim/cpu/lanes/lanes.h"

FUNCTION Homing homing_at(const Columns *columns, size_t i) {
    return (Homing){float3_at(columns, 0, i), float_at(columns, 3, i), float_at(columns, 4, i),
                    float_at(columns, 5, i)};
}

FUNCTION void put_homing(Columns *columns, size_t i, Homing homing) {
    put_float3(columns, 0, i, homing.way);
    put_float3(columns, 3, i, make3(homing.outside, homing.radius, homing.weight));
}

static void lure_batch(const Batch *restrict batch, Lure lure, Columns *restrict longings) {
    const Species species = *batch->species;
    const size_t lanes = batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        float3 way =
            offset_between(species.tank, motion_at(&batch->motion, i).position, lure.center);
        put_longing(longings, i, add_lure(longing_at(longings, i), species, lure, way));
    }
}

static void compare_homes(const Batch *restrict batch, Lure lure, Columns *restrict homings) {
    const Tank tank = batch->species->tank;
    const size_t lanes = batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        float3 way = offset_between(tank, motion_at(&batch->motion, i).position, lure.center);
        put_homing(homings, i, nearer_home(homing_at(homings, i), lure, way));
    }
}

static void turn_home(const Batch *restrict batch, const Columns *restrict homings,
                      Columns *restrict longings) {
    const Species species = *batch->species;
    const uint32_t step = batch->step;
    const size_t lanes = batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        Swimmer fish =
            swimmer_from(species.tank, species.build, motion_at(&batch->motion, i), step);
        put_longing(longings, i,
                    add_home(longing_at(longings, i), species, fish, homing_at(homings, i)));
    }
}

void OWN(lure)(const Scenery *scenery, const Batch *batch, Columns *longings) {
    Columns homings;
    bool has_home = false;
    for (size_t i = 0; i < batch_lanes(batch); i++) {
        put_longing(longings, i, no_longing());
        put_homing(&homings, i, no_home());
    }
    for (uint32_t i = 0; i < batch->species->tank.lure_count; i++) {
        Lure lure = scenery->lures[i];
        if (!heeds(*batch->species, lure)) {
            continue;
        }
        if (lure.kind == LURE_HOME) {
            compare_homes(batch, lure, &homings);
            has_home = true;
        } else {
            lure_batch(batch, lure, longings);
        }
    }
    if (has_home) {
        turn_home(batch, &homings, longings);
    }
}
