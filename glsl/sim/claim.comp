#version 430 core
// Settles which fish is each hunter's quarry. OpenGL 4.3 has no 64-bit atomics, so this takes two
// rounds: those with the best claim enter their ids, and then the least id leaves its slot.
#include "species.glsl"

layout(location = 2) uniform bool last_round;

layout(std430, binding = 0) readonly buffer Sources { uint sources[]; };
layout(std430, binding = 1) readonly buffer Motions { Motion motions[]; };
layout(std430, binding = 2) buffer Quarries { Quarry quarries[]; };
layout(std430, binding = 3) buffer Alerts { Alert alerts[]; };

void main() {
    if (is_surplus() || alerts[item()].claim == NO_CLAIM) {
        return;
    }
    uint quarry = alerts[item()].quarry;
    uint id = motions[sources[item()]].id;
    if (alerts[item()].claim != quarries[quarry].claim) {
        alerts[item()].claim = NO_CLAIM;
    } else if (!last_round) {
        atomicMin(quarries[quarry].id, id);
    } else if (id == quarries[quarry].id) {
        quarries[quarry].slot = sources[item()];
    } else {
        alerts[item()].claim = NO_CLAIM;
    }
}
