#version 430 core
// Lists the fish in a sphere or a box. The nearest takes three rounds, for want of 64-bit atomics:
// the least distance, then the least id at it, and then that fish.
#include "../model/query.h"
#include "species.glsl"

layout(location = 2) uniform uint number; // of the round

layout(std430, binding = 0) readonly buffer Motions { Motion motions[]; };
layout(std430, binding = 1) readonly buffer Bodies { Body bodies[]; };
layout(std430, binding = 2) readonly buffer Behaviors { BehaviorState behaviors[]; };
layout(std430, binding = 3) readonly buffer ProbeBlock { Probe probe; };
layout(std430, binding = 4) buffer FindingsBlock { Findings findings; FoundFish found[]; };

void main() {
    if (is_past_end()) {
        return;
    }
    Motion motion = motions[item()];
    uint away = probe_fish(probe, species, motion, probe.kind == QUERY_RAY ? bodies[item()].orientation : vec4(0.0));
    bool wants_one = probe.kind >= QUERY_NEAREST;
    if (away == MISSED || (wants_one && away > findings.distance)) {
        return;
    }
    if (number == 0u) {
        atomicMin(findings.distance, away);
    } else if (number == 1u) {
        atomicMin(findings.id, motion.id);
    } else if (!wants_one || motion.id == findings.id) {
        uint place = atomicAdd(findings.count, 1u);
        if (place < probe.most) {
            BehaviorState behavior = USES(FEATURE_BEHAVIORS) ? behaviors[item()] : calm_behavior();
            found[place] = FoundFish(motion, bodies[item()], behavior, species.number, 0u, 0u, 0u);
        }
    }
}
