#version 430 core
// Adds the pull of far schoolmates to the steering that school.comp has left.
#include "../model/school.h"
#include "fetch.glsl"
#include "species.glsl"

layout(binding = 0) uniform usamplerBuffer sight_keys;
layout(binding = 1) uniform isamplerBuffer sight_cells;
layout(std430, binding = 0) buffer Steerings { Steering steerings[]; };

#define SightTable int
#define sight_key(table, slot) texelFetch(sight_keys, int(slot)).x

SightSums sight_sums(SightTable table, uint slot) {
    ivec4 words = texelFetch(sight_cells, int(slot));
    return SightSums(words.xyz, words.w);
}

#include "../model/regroup.h"

void main() {
    if (is_past_end()) {
        return;
    }
    Motion motion = motion_at(source_of(item()));
    if (!is_absent(motion) && (!USES(FEATURE_INTERVAL) || is_due(species, motion, step_number))) {
        Steering steering = steerings[item()];
        vec3 pull = regroup(0, species, motion.position, neighbor_count(steering), step_number);
        steerings[item()].force = flush3(add3(steering.force, pull));
    }
}
