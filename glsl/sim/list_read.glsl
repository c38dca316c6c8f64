// Takes the fish that list_append.glsl has listed.
#include "species.glsl"

layout(std430, binding = LIST_BINDING) readonly buffer List { DispatchArgs dispatch_args[DISPATCH_SLOTS]; uint listed[]; };

bool is_beyond_list() {
    return item() - species.first_slot >= dispatch_args[species.number].count;
}
