// Keeping clear of a much larger fish, whose body counts as a capsule. A fish steers out of the way
// that it points, and one that would still be inside after this step is shoved out.
#ifndef SHOAL_GLSL_MODEL_DODGE_H
#define SHOAL_GLSL_MODEL_DODGE_H

#include "neighbors.h"
#include "quaternion.h"

// From the nearest point of the axis, which ends `ahead` of the center.
FUNCTION Polar from_axis(Tank tank, Capsule body, float3 axis, float3 offset, float ahead) {
    float along = clamp_float(dot3(offset, axis), -body.half_length, ahead);
    return polar(multiply3(add_scaled3(offset, axis, -along), tank.freedom));
}

FUNCTION int3 whole_push(float3 direction, float strength) {
    precise float scale = flush(strength) * PUSH_SCALE;
    float3 push = scale3(direction, scale);
    return make_int3(nearest_int(push.x), nearest_int(push.y), nearest_int(push.z));
}

// Leaves the steering in `push`, and the shove in `offset`, where a full push is the radius.
FUNCTION Neighborhood accumulate_capsule(Neighborhood sums, Tank tank, Relation relation,
                                         Swimmer fish, NeighborSample other, uint packed_velocity,
                                         float4 orientation) {
    Capsule body = relation.capsule;
    precise float tick = tank.unit * to_float(1 << relation.senses.shift);
    float3 closing = add_scaled3(fish.velocity, to_float3(unpack_velocity(packed_velocity)),
                                 -relation.velocity_unit);
    // A tick to one side gives a way out to a fish that is right on the axis.
    float3 ticks = subtract3(turning_side(tank, fish), to_float3(other.offset));
    float3 offset = add_scaled3(scale3(ticks, tick), flush3(closing), tank.time_step);
    float3 axis = flush3(rotate(orientation, make3(0.0f, 0.0f, 1.0f)));

    Polar way = from_axis(tank, body, axis, offset, body.ahead);
    precise float depth = saturate(1.0f - (way.size - body.radius) * reciprocal(body.margin));
    precise float pressure = flush(depth) * depth;
    Polar exit = from_axis(tank, body, axis, offset, body.half_length);
    precise float inside = 1.0f - exit.size * reciprocal(body.radius);

    sums.seen++;
    sums.push = add_int3(sums.push, whole_push(way.direction, pressure));
    sums.offset = add_int3(sums.offset, whole_push(exit.direction, saturate(inside)));
    return sums;
}

#endif
