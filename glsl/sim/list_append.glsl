// Lists some of a species' fish for a later pass, with the indirect dispatch that takes just those.
#include "species.glsl"

layout(location = 2) uniform uint listed_group_size; // of that pass

layout(std430, binding = 2) buffer List { Roll rolls[ROLL_SLOTS]; uint listed[]; };

void enroll(uint slot) {
    uint place = atomicAdd(rolls[species.number].count, 1u);
    listed[species.first_slot + place] = slot;
    if (place % listed_group_size == 0u) {
        atomicAdd(rolls[species.number].groups[0], 1u);
    }
    if (place == 0u) {
        rolls[species.number].groups[1] = 1u;
        rolls[species.number].groups[2] = 1u;
    }
}
