// The sums that splats leave, one SplatCell for each square of `splat_cell_side` pixels.
#include "frame.glsl"

layout(std430, binding = 0) buffer SplatCells { SplatCell splat_cells[]; };
layout(location = 1) uniform int splat_cell_side;

// What 1 is stored as.
const float COVER_SCALE = 1024.0;
const float WEIGHT_SCALE = 65536.0;


ivec2 splat_cell_grid() {
    return (ivec2(env.width, env.height) + splat_cell_side - 1) / splat_cell_side;
}
