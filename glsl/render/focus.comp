#version 430 core
// Moves the focus toward the middle and spread of a sample of the fish. One work group does it all.
#include "../dispatch.glsl"
#include "../sim/layout.h"
#include "layout.h"

const uint SAMPLES_EACH = 8u;
const float RADIUS_PER_SPREAD = 1.3; // an even ball's radius over its root-mean-square one

layout(location = 1) uniform uint fish_count;
layout(location = 2) uniform float share; // of the way to go in this frame
layout(location = 3) uniform float unit;
layout(location = 4) uniform float least_radius;

layout(std430, binding = 0) readonly buffer Motions { Motion motions[]; };
layout(std430, binding = 1) readonly buffer Roster { uint roster[]; };
layout(std430, binding = 2) buffer FocusBlock { Focus focus; };

shared vec4 moments[GROUP_SIZE];

void main() {
    // Offsets from one fish keep their precision far from the origin. Halved, they fit an int.
    ivec3 anchor = motions[roster[0]].position >> 1;
    uint samples = min(fish_count, SAMPLES_EACH * uint(GROUP_SIZE));
    uint lane = gl_LocalInvocationID.x;
    vec4 sum = vec4(0.0);
    for (uint i = lane; i < samples; i += uint(GROUP_SIZE)) {
        uint rank = i * (fish_count / samples) + i * (fish_count % samples) / samples;
        vec3 offset = vec3((motions[roster[rank]].position >> 1) - anchor);
        sum += vec4(offset, dot(offset, offset));
    }
    moments[lane] = sum;
    memoryBarrierShared();
    barrier();
    if (lane != 0u) {
        return;
    }

    for (uint i = 1u; i < uint(GROUP_SIZE); i++) {
        sum += moments[i];
    }
    vec4 mean = sum / float(samples);
    float spread = 2.0 * unit * sqrt(max(mean.w - dot(mean.xyz, mean.xyz), 0.0));
    ivec3 center = anchor + ivec3(mean.xyz);
    focus.center = 2 * (center + ivec3(vec3((focus.center >> 1) - center) * (1.0 - share)));
    focus.radius = mix(focus.radius, RADIUS_PER_SPREAD * spread + least_radius, share);
}
