#version 430 core
// Settles which fish is each hunter's prey. OpenGL 4.3 has no 64-bit atomics, so this takes two rounds. In
// the first, the fish with the best claim enter their ids. In the second, the one with the lowest id writes
// its slot.
#include "fetch.glsl"
#include "detected.glsl"

layout(location = 2) uniform bool last_round;

layout(std430, binding = 2) buffer HuntTargets { HuntTarget hunt_targets[]; };
layout(std430, binding = 3) buffer Alerts { Alert alerts[]; };

void main() {
    if (is_past_detected() || alerts[detected_slot()].claim == NO_CLAIM) {
        return;
    }
    uint slot = detected_slot();
    uint hunt_target = alerts[slot].hunt_target;
    uint id = motion_at(source_of(slot)).id;
    if (alerts[slot].claim != hunt_targets[hunt_target].claim) {
        alerts[slot].claim = NO_CLAIM;
    } else if (!last_round) {
        atomicMin(hunt_targets[hunt_target].id, id);
    } else if (id == hunt_targets[hunt_target].id) {
        hunt_targets[hunt_target].slot = source_of(slot);
    } else {
        alerts[slot].claim = NO_CLAIM;
    }
}
