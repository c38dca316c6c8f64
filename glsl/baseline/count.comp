#version 430 core
#include "textbook.glsl"

layout(std430, binding = 0) readonly buffer Positions { vec4 positions[]; };
layout(std430, binding = 1) buffer CellSizes { uint cell_sizes[]; };
layout(std430, binding = 2) writeonly buffer Ranks { uint ranks[]; };

void main() {
    if (!is_past_end()) {
        ranks[item()] = atomicAdd(cell_sizes[index_of(cell_of(positions[item()].xyz))], 1u);
    }
}
