#version 430 core
// Finds the slots of the fish that are to be explained: one by its id, or all of a small school.
#include "../sim/fetch.glsl"
#include "../dispatch.glsl"
#include "layout.h"

layout(location = 1) uniform uvec2 wanted; // an id, and whether all are wanted instead

layout(std430, binding = 2) buffer Inspections { Inspection inspections[]; };

void main() {
    if (!is_past_end() && (wanted.y != 0u || motion_at(source_of(item())).id == wanted.x)) {
        inspections[wanted.y != 0u ? item() : 0u].slot = item();
    }
}
