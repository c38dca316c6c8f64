#version 430 core
// Lists the slots in id order. Slot order comes from atomics, and drawing in it would let two
// fish at one depth swap places from one run to the next.
#include "../dispatch.glsl"
#include "../sim/layout.h"

layout(location = 1) uniform uvec2 species_slots; // the first, and one past the last

layout(std430, binding = 0) readonly buffer Motions { Motion motions[]; };
layout(std430, binding = 1) readonly buffer Ids { uint ids[]; }; // ascending within a species
layout(std430, binding = 2) writeonly buffer Roster { uint roster[]; };

void main() {
    if (is_surplus()) {
        return;
    }
    uint id = motions[item()].id;
    uint low = species_slots.x;
    uint high = species_slots.y;
    // Ids are usually consecutive, and then there is nothing to search for.
    if (ids[high - 1u] - ids[low] == high - 1u - low) {
        low += id - ids[low];
        high = low + 1u;
    }
    while (high - low > 1u) {
        uint middle = (low + high) / 2u;
        if (ids[middle] <= id) {
            low = middle;
        } else {
            high = middle;
        }
    }
    roster[low] = item();
}
