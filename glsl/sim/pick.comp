#version 430 core
// Lists the fish that are due to reconsider their neighbors, so that no lane of the search idles.
#include "school.h"
#include "species.glsl"

layout(std430, binding = 0) readonly buffer Sources { uint sources[]; };
layout(std430, binding = 1) readonly buffer Motions { Motion motions[]; };
layout(std430, binding = 2) buffer DueCounts { uint due_counts[]; };
layout(std430, binding = 3) writeonly buffer Due { uint due[]; };

void main() {
    if (!is_surplus() && is_due(species, motions[sources[item()]], step_number)) {
        due[species.first_slot + atomicAdd(due_counts[species.number], 1u)] = item();
    }
}
