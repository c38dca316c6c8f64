// Finding the obstacles near a point, without a look at the others: a bit-vector intersection over
// the slabs that host/sim/model/slabs.c fills in. It changes no result.
#ifndef SHOAL_GLSL_MODEL_NEARBY_H
#define SHOAL_GLSL_MODEL_NEARBY_H

#include "scenery.h"
#include "swimmer.h"

#define NO_OBSTACLE 0xffffffffu
#define RANGE_SLACK 1.01f // so that rounding never culls what is in range

// The slabs that a box covers on each axis.
STRUCT(SlabRange) {
    int3 first, last;
};

STRUCT(SlabInterval) {
    int first, last;
};

// An interval that crosses a wrapping tank's seam takes the whole axis.
FUNCTION SlabInterval slab_interval(Tank tank, float middle, float reach) {
    const float end = to_float(SLAB_COUNT - 1);
    precise float low = middle - reach;
    precise float high = middle + reach;
    int first = to_int(clamp_float(low, 0.0f, end));
    int last = to_int(clamp_float(high, 0.0f, end));
    // Without a branch, which would keep the cpu's loop from being vectorized.
    int room = min_int(min_int(first, SLAB_COUNT - 1 - last), 1);
    int widening = (1 - room) * (is_periodic(tank) ? SLAB_COUNT - 1 : 0);
    SlabInterval interval = {max_int(first - widening, 0), max_int(last, widening)};
    return interval;
}

// Covers all obstacles whose gap may be under `range`, at `shift` meters from a position.
FUNCTION SlabRange slabs_about(SlabAxes axes, Tank tank, int3 position, float3 shift, float range) {
    float3 point = add_scaled3(shift, to_float3(position), tank.unit);
    float3 middle = multiply3(subtract3(point, axes.origin), axes.scale);
    precise float padded = RANGE_SLACK * range;
    precise float excess = max_float(range - axes.usual_range, 0.0f);
    float3 reach = add_scaled3(scale3(axes.scale, padded), axes.stretch, excess);
    SlabInterval x = slab_interval(tank, middle.x, reach.x);
    SlabInterval y = slab_interval(tank, middle.y, reach.y);
    SlabInterval z = slab_interval(tank, middle.z, reach.z);
    SlabRange slabs = {make_int3(x.first, y.first, z.first), make_int3(x.last, y.last, z.last)};
    return slabs;
}

// An obstacle overlaps a range if on each axis it starts by the last slab, and ends in the first
// or after it.
FUNCTION uint overlapping(SceneryRef env, SlabRange slabs, uint table) {
    return slab_masks_at(env, table).starts[0][slabs.last.x] &
           slab_masks_at(env, table).starts[1][slabs.last.y] &
           slab_masks_at(env, table).starts[2][slabs.last.z] &
           slab_masks_at(env, table).ends[0][slabs.first.x] &
           slab_masks_at(env, table).ends[1][slabs.first.y] &
           slab_masks_at(env, table).ends[2][slabs.first.z];
}

STRUCT(Vicinity) {
    SlabRange slabs;
    uint groups; // a bit for each 32 obstacles of which one may overlap them
};

FUNCTION Vicinity vicinity_in(SceneryRef env, SlabRange slabs) {
    Vicinity vicinity = {slabs, overlapping(env, slabs, 0u)};
    return vicinity;
}

FUNCTION Vicinity vicinity_of(SceneryRef env, Tank tank, int3 position, float3 shift, float range) {
    return vicinity_in(env, slabs_about(slab_axes_of(env), tank, position, shift, range));
}

// The first obstacle in the vicinity whose number is at least `from`, or NO_OBSTACLE. Forces are
// summed in floats, so obstacles must be met in the order of their numbers.
//
// This loop and those of steering also test for their end at the bottom, because llvmpipe runs a
// loop's whole body once more after a test at the top has ended it.
FUNCTION uint next_nearby(SceneryRef env, Vicinity vicinity, uint from) {
    uint found = NO_OBSTACLE;
    uint groups = vicinity.groups & 0xffffffffu << (from >> 5);
    while (groups != 0u) {
        uint group = to_uint(lowest_bit(groups));
        uint skipped = group == from >> 5 ? from & 31u : 0u;
        uint bits = overlapping(env, vicinity.slabs, 1u + group) & 0xffffffffu << skipped;
        found = bits == 0u ? NO_OBSTACLE : 32u * group + to_uint(lowest_bit(bits));
        groups = bits == 0u ? groups & (groups - 1u) : 0u;
        if (groups == 0u) {
            break;
        }
    }
    return found;
}

#endif
