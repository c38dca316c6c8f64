#version 430 core
// Finds the fish under the pointer: first the least distance, and then who is at it.
#include "../dispatch.glsl"
#include "fish.glsl"

layout(location = 1) uniform vec2 pointer; // in clip space
layout(location = 2) uniform bool last_round;

layout(std430, binding = 0) buffer Hit { uint least_distance; uint least_id; };

const float SLACK = 0.012; // of the picture's height, by which a small fish may be missed

void main() {
    if (is_surplus()) {
        return;
    }
    Sighting fish = sight(item());
    vec4 clip = to_clip(fish.center);
    float miss = length((clip.xy / clip.w - pointer) * 0.5 * vec2(scape.width, scape.height));
    float reach = 0.3 * fish.size * pixels_per_meter(clip);
    if ((fish.tally & TALLY_ABSENT) != 0u || clip.z <= -clip.w || miss > reach + SLACK * scape.height) {
        return;
    }
    // A near miss counts as farther off. Positive floats sort as their bits do.
    uint score = floatBitsToUint(range_of(fish.center) * (1.0 + 0.5 * miss / reach));
    if (!last_round) {
        atomicMin(least_distance, score);
    } else if (score == least_distance) {
        atomicMin(least_id, fish.id);
    }
}
