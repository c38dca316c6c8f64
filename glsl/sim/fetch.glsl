// The state that a step starts from never changes within it, so it is read through the texture cache,
// sixteen bytes at a time. That also leaves the eight storage bindings for what is written.
#include "../model/layout.h"

layout(binding = 2) uniform usamplerBuffer sources; // for each new slot, the old one
layout(binding = 3) uniform usamplerBuffer motions;

uint source_of(uint slot) {
    return texelFetch(sources, int(slot)).x;
}

Motion motion_at(uint slot) {
    uvec4 place = texelFetch(motions, 2 * int(slot));
    uvec4 course = texelFetch(motions, 2 * int(slot) + 1);
    return Motion(ivec3(place.xyz), place.w, uintBitsToFloat(course.xyz), course.w);
}
