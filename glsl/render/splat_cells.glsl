// The sums that splats leave, one SplatCell for each square of `splat_cell_side` pixels.
#include "frame.glsl"

layout(std430, binding = 0) buffer SplatCells { SplatCell splat_cells[]; };
layout(location = 1) uniform int splat_cell_side;

// What 1 is stored as.
const float COVER_SCALE = 1024.0;
const float WEIGHT_SCALE = 524288.0;

// The depth of each cell's nearest splat, if it is asked for. EMBEDDED, it always is: a compute shader
// cannot read another program's depth buffer, so a cell is tested as a whole when it is blended.
layout(std430, binding = 3) buffer SplatDepths { uint splat_depths[]; };

// Turns the bits of a depth into a number that is greater for what is nearer, and back.
uint by_nearness(uint bits) {
    return env.depth_is_reversed != 0u ? bits : ~bits;
}

ivec2 splat_cell_grid() {
    return (ivec2(env.width, env.height) + splat_cell_side - 1) / splat_cell_side;
}
