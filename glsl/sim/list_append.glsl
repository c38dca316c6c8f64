// Lists some of a species' fish for a later pass, with the indirect dispatch that takes just those.
#include "species.glsl"

layout(location = 2) uniform uint listed_group_size; // of that pass

layout(std430, binding = 2) buffer List { DispatchArgs dispatch_args[DISPATCH_SLOTS]; uint listed[]; };

void append_to_list(uint slot) {
    uint place = atomicAdd(dispatch_args[species.number].count, 1u);
    listed[species.first_slot + place] = slot;
    if (place % listed_group_size == 0u) {
        atomicAdd(dispatch_args[species.number].groups[0], 1u);
    }
    if (place == 0u) {
        dispatch_args[species.number].groups[1] = 1u;
        dispatch_args[species.number].groups[2] = 1u;
    }
}
