#include "sim/model/slabs.h"

#include "glsl/model/nearby.h"
#include "glsl/model/quaternion.h"

#include <math.h>
#include <string.h>

// Of the coordinates that are involved. It is far more than single precision can lose.
static const double BOX_SLACK = 1e-5;

static const double ENDLESS = 1e15; // m: a coordinate beyond this stands for infinity

// Along one of the world's axes, in meters. Where an obstacle's gap is under r, the coordinate is
// within r of this interval, and `stretch` more for each meter by which r exceeds the usual range.
typedef struct {
    double low, high;
    double stretch;
} Extent;

static double component(float3 v, int axis) {
    return (double)(axis == 0 ? v.x : axis == 1 ? v.y : v.z);
}

static double meters_along(Tank tank, int3 position, int axis) {
    return (axis == 0 ? position.x : axis == 1 ? position.y : position.z) * (double)tank.unit;
}

static double finite_size(double coordinate) {
    return fabs(coordinate) < ENDLESS ? fabs(coordinate) : 0;
}

// The shape that `may_be_within` tests, turned into the world's axes, at any time of the step.
static Extent extent_of(const Obstacle *obstacle, Tank tank, int axis, double usual_range) {
    const Extent everywhere = {-HUGE_VAL, HUGE_VAL, 0};
    if (is_zero3(obstacle->shrink)) {
        return everywhere;
    }
    float3 direction = rotate_back(
        obstacle->rotation, make3((float)(axis == 0), (float)(axis == 1), (float)(axis == 2)));
    double center = meters_along(tank, obstacle->center, axis);
    Extent extent = {center, center, 0};
    double size = fabs(center) + (double)obstacle->bound;
    double squares = 0;
    for (int own = 0; own < 3; own++) {
        double share = component(direction, own);
        double low = component(obstacle->low, own);
        double high = component(obstacle->high, own);
        double slope = share / component(obstacle->shrink, own);
        extent.low += fmin(share * low, share * high);
        extent.high += fmax(share * low, share * high);
        squares += slope * slope;
        size += finite_size(low) + finite_size(high);
    }
    double spread = sqrt(squares); // m along the axis, for each meter of gap
    extent.stretch = (spread - 1) * (double)RANGE_SLACK;
    // A fish's stride is tested from the obstacle's old center, and is longer by the shift there.
    double shift =
        (double)taxicab_length(offset_between(tank, obstacle->old_center, obstacle->center));
    double margin = ((double)obstacle->bound + shift) * spread + shift +
                    extent.stretch * usual_range + BOX_SLACK * size;
    extent.low -= margin;
    extent.high += margin;
    double half = meters_along(tank, tank.half_size, axis);
    double seam = half * (1 - BOX_SLACK);
    return tank.wraps && half > 0 && (extent.low < -seam || extent.high > seam) ? everywhere
                                                                                : extent;
}

typedef struct {
    float origin, scale, stretch;
} SlabAxis;

// The inner slabs cover the part of the tank in which obstacles start or end, or all of one that
// wraps. The first and the last go on forever.
static SlabAxis plan_axis(const Extent *extents, Tank tank, int axis) {
    double half = meters_along(tank, tank.half_size, axis);
    double low = tank.wraps ? -half : half;
    double high = -low;
    double stretch = 0;
    for (uint32_t i = 0; i < tank.obstacle_count; i++) {
        const double ends[2] = {extents[i].low, extents[i].high};
        for (int end = 0; end < 2; end++) {
            low = fabs(ends[end]) < half ? fmin(low, ends[end]) : low;
            high = fabs(ends[end]) < half ? fmax(high, ends[end]) : high;
        }
        stretch = fmax(stretch, extents[i].stretch);
    }
    if (low > high) {
        low = -half;
        high = half;
    }
    // The outermost obstacles must not round into the endless slabs, where open water is.
    double spare =
        (high - low) / SLAB_COUNT + 2 * BOX_SLACK * (fabs(low) + fabs(high)) + (double)tank.unit;
    if (!tank.wraps || half == 0) {
        low -= spare;
        high += spare;
    }
    double scale = (SLAB_COUNT - 2) / (high - low);
    return (SlabAxis){(float)(low - 1 / scale), (float)scale, (float)(stretch * scale)};
}

// `side` is -1 to round down, and 1 to round up.
static int slab_of(SlabAxis axis, double coordinate, double side) {
    double origin = (double)axis.origin;
    double at = (coordinate + side * BOX_SLACK * fabs(origin) - origin) * (double)axis.scale;
    return (int)fmin(fmax(at, 0), SLAB_COUNT - 1);
}

static SlabAxis mark_axis(Scenery *scenery, Tank tank, int axis, double usual_range) {
    Extent extents[OBSTACLE_SLOTS] = {0};
    for (uint32_t i = 0; i < tank.obstacle_count; i++) {
        extents[i] = extent_of(&scenery->obstacles[i], tank, axis, usual_range);
    }
    SlabAxis plan = plan_axis(extents, tank, axis);
    SlabMasks *masks = scenery->slabs.masks;
    for (uint32_t i = 0; i < tank.obstacle_count; i++) {
        int first = slab_of(plan, extents[i].low, -1);
        int last = slab_of(plan, extents[i].high, 1);
        masks[0].starts[axis][first] |= 1U << i / 32;
        masks[0].ends[axis][last] |= 1U << i / 32;
        masks[1 + i / 32].starts[axis][first] |= 1U << i % 32;
        masks[1 + i / 32].ends[axis][last] |= 1U << i % 32;
    }
    for (uint32_t table = 0; table <= (tank.obstacle_count + 31) / 32; table++) {
        for (int slab = 1; slab < SLAB_COUNT; slab++) {
            masks[table].starts[axis][slab] |= masks[table].starts[axis][slab - 1];
            masks[table].ends[axis][SLAB_COUNT - 1 - slab] |=
                masks[table].ends[axis][SLAB_COUNT - slab];
        }
    }
    return plan;
}

void slabs_mark(Scenery *scenery, Tank tank, float usual_range) {
    memset(&scenery->slabs, 0, slabs_bytes(tank));
    SlabAxis x = mark_axis(scenery, tank, 0, (double)usual_range);
    SlabAxis y = mark_axis(scenery, tank, 1, (double)usual_range);
    SlabAxis z = mark_axis(scenery, tank, 2, (double)usual_range);
    scenery->slabs.axes = (SlabAxes){.origin = {x.origin, y.origin, z.origin},
                                     .scale = {x.scale, y.scale, z.scale},
                                     .usual_range = usual_range,
                                     .stretch = {x.stretch, y.stretch, z.stretch}};
}
