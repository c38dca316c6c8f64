#version 430 core
// Partial sums for a species' polarization and milling. A first round finds the centroid, and leaves
// its parts after those of the second.
#include "layout.h"
#include "../sim/species.glsl"
#include "../model/swimmer.h"

layout(location = 2) uniform uint count; // of its fish
layout(location = 3) uniform bool last_round;

layout(std430, binding = 0) readonly buffer Motions { Motion motions[]; };
layout(std430, binding = 1) buffer Parts { OrderPart parts[]; };

// From the species' first fish.
vec3 find_middle() {
    vec3 sum = zero3();
    uint present = 0u;
    for (int i = ORDER_PARTS; i < 2 * ORDER_PARTS; i++) {
        sum = add3(sum, parts[i].offsets.xyz);
        present += uint(parts[i].offsets.w);
    }
    return scale3(sum, reciprocal(float(max(present, 1u))));
}

void main() {
    if (is_past_end()) {
        return;
    }
    Tank unwrapped = species.tank;
    unwrapped.wraps = 0u;
    uint stride = (count + MAX_ORDERED - 1u) / MAX_ORDERED;
    vec3 middle = last_round ? find_middle() : zero3();
    vec3 offsets = zero3();
    vec3 headings = zero3();
    vec3 moments = zero3();
    uint present = 0u;
    for (uint i = item() * stride; i < count; i += uint(ORDER_PARTS) * stride) {
        Motion motion = motions[species.first_slot + i];
        if (!is_absent(motion)) {
            vec3 offset = offset_between(unwrapped, motions[species.first_slot].position, motion.position);
            vec3 heading = polar(motion.velocity).direction;
            offsets = add3(offsets, offset);
            headings = add3(headings, heading);
            moments = add3(moments, cross3(polar(subtract3(offset, middle)).direction, heading));
            present++;
        }
    }
    parts[item() + (last_round ? 0u : uint(ORDER_PARTS))] = OrderPart(vec4(offsets, present), vec4(headings, 0.0), vec4(moments, 0.0));
}
