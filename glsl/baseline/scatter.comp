#version 430 core
#include "textbook.glsl"

layout(std430, binding = 0) readonly buffer Positions { vec4 positions[]; };
layout(std430, binding = 1) readonly buffer Velocities { vec4 velocities[]; };
layout(std430, binding = 2) readonly buffer CellStarts { uint cell_starts[]; };
layout(std430, binding = 3) readonly buffer Ranks { uint ranks[]; };
layout(std430, binding = 4) writeonly buffer NextPositions { vec4 next_positions[]; };
layout(std430, binding = 5) writeonly buffer NextVelocities { vec4 next_velocities[]; };

void main() {
    if (!is_past_end()) {
        vec4 position = positions[item()];
        uint slot = cell_starts[index_of(cell_of(position.xyz))] + ranks[item()];
        next_positions[slot] = position;
        next_velocities[slot] = velocities[item()];
    }
}
