#version 430 core
// Marks the largest connected group of the sample, by a parallel union-find. The distance that links two fish
// follows from the sample's own spacing, so it works for any count.
#include "../layout.h"

layout(local_size_x = MAX_FOCUS_SAMPLES) in;

layout(location = 1) uniform uint count;
layout(location = 2) uniform float min_link; // units

layout(std430, binding = 0) readonly buffer Samples { ivec4 samples[]; };
layout(std430, binding = 1) buffer Members { Member members[]; };

const float LINK_SPACINGS = 3.5;
const float LOG_SCALE = 256.0;

// A fish that is followed already counts for more, so the camera does not flip between two similar groups.
const float VOTE = 16.0;
const float LOYALTY = 8.0;

shared uint parents[MAX_FOCUS_SAMPLES];
shared uint votes[MAX_FOCUS_SAMPLES];
shared uint present;
shared uint log_spacings;
shared uint winner; // its votes, then its root

float distance_to(ivec4 own, uint other) {
    ivec4 there = samples[other];
    return there.w != 0 ? 2.0 * length(vec3((there.xyz >> 1) - (own.xyz >> 1))) : 1e30;
}

uint root_of(uint i) {
    for (uint parent = atomicOr(parents[i], 0u); parent != i; parent = atomicOr(parents[i], 0u)) {
        i = parent;
    }
    return i;
}

// The greater root goes under the lesser, so a group's root is the same in any order. See Komura, "GPU-Based
// Cluster-Labeling Algorithm Without the Use of Conventional Iteration", 2015.
void unite(uint a, uint b) {
    while (a != b) {
        uint greater = max(a, b);
        b = min(a, b);
        a = atomicMin(parents[greater], b);
        a = a == greater ? b : a;
    }
}

void main() {
    uint i = gl_LocalInvocationIndex;
    ivec4 own = i < count ? samples[i] : ivec4(0);
    uint others = own.w != 0 ? count : 0u;
    parents[i] = i;
    votes[i] = 0u;
    if (i == 0u) {
        present = log_spacings = winner = 0u;
    }
    memoryBarrierShared();
    barrier();

    float spacing = 4e9;
    for (uint j = 0u; j < others; j++) {
        spacing = j == i ? spacing : min(spacing, distance_to(own, j));
    }
    if (own.w != 0) {
        atomicAdd(present, 1u);
        atomicAdd(log_spacings, uint(LOG_SCALE * log2(spacing + 1.0)));
    }
    memoryBarrierShared();
    barrier();

    float usual = exp2(float(log_spacings) / (LOG_SCALE * float(max(present, 1u))));
    float link = max(LINK_SPACINGS * usual, min_link);
    for (uint j = 0u; j < min(i, others); j++) {
        if (distance_to(own, j) <= link) {
            unite(root_of(i), root_of(j));
        }
    }
    memoryBarrierShared();
    barrier();

    uint root = root_of(i);
    if (own.w != 0) {
        atomicAdd(votes[root], uint(VOTE + LOYALTY * members[i].share));
    }
    memoryBarrierShared();
    barrier();

    atomicMax(winner, votes[i] * uint(MAX_FOCUS_SAMPLES) + i);
    memoryBarrierShared();
    barrier();

    members[i].belongs = uint(own.w != 0 && root == winner % uint(MAX_FOCUS_SAMPLES));
}
