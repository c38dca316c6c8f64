// An obstacle's signed distance and its gradient, in the obstacle's own axes. The scene's field is
// the least of them all. Each keeps its own samples, so a small rock in a large sea keeps its
// shape, and moves without being baked again.
#ifndef SHOAL_GLSL_MODEL_DISTANCE_H
#define SHOAL_GLSL_MODEL_DISTANCE_H

#include "quaternion.h"
#include "scenery.h"
#include "swimmer.h"

// ---- The obstacles near a point ----
//
// A fish finds the nearby obstacles by intersecting the bit masks of the slabs that it reaches, as
// in marks.h. host/sim/model/scenery.c fills in the masks. This culling changes no result.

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

// ---- The distance to one obstacle ----

// A fish's center keeps this many of its species' lengths from an obstacle.
#define CLEARANCE 0.25f
#define GAP_ROUNDING 3.8e-6f // 2^-18 of the way to an obstacle's center

STRUCT(Surface) {
    float gap;     // m; negative inside, and at most twice the true distance
    float3 normal; // outward; shorter than 1 only on a ridge between two surfaces
};

FUNCTION bool is_ground(Obstacle obstacle) {
    return USES(FEATURE_FIELDS) && (!USES(FEATURE_SOLIDS) || obstacle.form == FORM_GROUND);
}

FUNCTION bool is_rounded_box(Obstacle obstacle) {
    return USES(FEATURE_SOLIDS) && (!USES(FEATURE_FIELDS) || obstacle.form == FORM_ROUNDED_BOX);
}

FUNCTION float3 with_signs(float3 v, float3 of) {
    return make3(of.x < 0.0f ? -v.x : v.x, of.y < 0.0f ? -v.y : v.y, of.z < 0.0f ? -v.z : v.z);
}

// After the rounded box in Quilez, "Distance functions" (iquilezles.org).
FUNCTION Surface rounded_box(Obstacle obstacle, float3 point) {
    float3 p = multiply3(point, obstacle.squash);
    float3 q = subtract3(make3(abs_float(p.x), abs_float(p.y), abs_float(p.z)), obstacle.corner);
    Polar out_of = polar(make3(max_float(q.x, 0.0f), max_float(q.y, 0.0f), max_float(q.z, 0.0f)));
    if (out_of.size == 0.0f) {
        out_of.size = max_float(q.x, max_float(q.y, q.z));
        out_of.direction = q.x == out_of.size   ? make3(1.0f, 0.0f, 0.0f)
                           : q.y == out_of.size ? make3(0.0f, 1.0f, 0.0f)
                                                : make3(0.0f, 0.0f, 1.0f);
    }
    precise float gap = out_of.size - obstacle.radius;
    Surface surface = {
        gap, polar(multiply3(with_signs(out_of.direction, p), obstacle.squash)).direction};
    return surface;
}

// Where a coordinate falls among a field's samples.
STRUCT(Between) {
    int cell;
    float share;  // of the way across the cell
    float beyond; // the field's edge, in spacings, with a sign
};

FUNCTION Between between_samples(float coordinate, float first, float inverse_spacing, int size) {
    precise float at = (coordinate - first) * inverse_spacing;
    float within = clamp_float(at, 0.0f, to_float(size - 1));
    int cell = min_int(to_int(within), size - 2);
    precise float share = within - to_float(cell);
    precise float beyond = at - within;
    Between between = {cell, flush(share), beyond};
    return between;
}

// Two samples that are neighbors in x: the value between them, and its slope.
FUNCTION float3 read_pair(SceneryRef env, uint index, float share) {
    float left = field_sample_at(env, index);
    precise float slope = field_sample_at(env, index + 1u) - left;
    precise float value = left + slope * share;
    return make3(value, slope, 0.0f);
}

// Between two of those in y, which adds the slope in y.
FUNCTION float3 read_square(SceneryRef env, uint index, uint row, Between x, Between y) {
    float3 low = read_pair(env, index, x.share);
    float3 rise = subtract3(read_pair(env, index + row, x.share), low);
    float3 middle = flush3(add_scaled3(low, rise, y.share));
    return make3(middle.x, middle.y, rise.x);
}

FUNCTION Surface baked_field(SceneryRef env, Obstacle obstacle, float3 point) {
    float scale = obstacle.inverse_spacing;
    Between x = between_samples(point.x, obstacle.corner.x, scale, obstacle.size.x);
    Between y = between_samples(point.y, obstacle.corner.y, scale, obstacle.size.y);
    Between z = between_samples(point.z, obstacle.corner.z, scale, obstacle.size.z);
    uint row = to_uint(obstacle.size.x);
    uint layer = row * to_uint(obstacle.size.y);
    uint index =
        obstacle.first_sample + to_uint(x.cell) + to_uint(y.cell) * row + to_uint(z.cell) * layer;
    float3 front = read_square(env, index, row, x, y);
    float3 rise = subtract3(read_square(env, index + layer, row, x, y), front);
    float3 value = flush3(add_scaled3(front, rise, z.share));

    precise float doubled = 2.0f * scale;
    float3 slope = scale3(make3(value.y, value.z, rise.x), doubled);
    float3 beyond = scale3(flush3(make3(x.beyond, y.beyond, z.beyond)), reciprocal(scale));
    Surface surface = {value.x, limit3(slope, 1.0f)};
    if (is_ground(obstacle)) {
        precise float gap = surface.gap + beyond.y;
        surface.gap = gap;
    } else if (!is_zero3(beyond)) {
        // The mesh lies inside the field, so at worst it is off at a right angle from here on.
        precise float square = dot3(beyond, beyond) + value.x * value.x;
        precise float gap = square * inverse_root(square);
        surface.gap = gap;
        surface.normal = polar(add_scaled3(beyond, surface.normal, value.x)).direction;
    }
    return surface;
}

FUNCTION Surface surface_at(SceneryRef env, Obstacle obstacle, float3 point) {
    if (is_rounded_box(obstacle)) {
        return rounded_box(obstacle, point);
    }
    return baked_field(env, obstacle, point);
}

// `offset` is from the obstacle's center, and it and the normal are in the world's axes.
FUNCTION Surface surface_from(SceneryRef env, Obstacle obstacle, float3 offset) {
    Surface surface = surface_at(env, obstacle, rotate_back(obstacle.rotation, offset));
    surface.normal = rotate(obstacle.rotation, surface.normal);
    return surface;
}

// A quick test that spares a fish the samples of an obstacle whose gap is surely over `range`. It
// changes no result.
FUNCTION bool may_be_within(Obstacle obstacle, float3 offset, float range) {
    float3 point = rotate_back(obstacle.rotation, offset);
    float3 nearest = make3(clamp_float(point.x, obstacle.low.x, obstacle.high.x),
                           clamp_float(point.y, obstacle.low.y, obstacle.high.y),
                           clamp_float(point.z, obstacle.low.z, obstacle.high.z));
    float3 beyond = flush3(multiply3(flush3(subtract3(point, nearest)), obstacle.shrink));
    precise float reach = obstacle.bound + range + GAP_ROUNDING * taxicab_length(offset);
    precise float reach_squared = reach * reach;
    return dot3(beyond, beyond) <= reach_squared;
}

#endif
