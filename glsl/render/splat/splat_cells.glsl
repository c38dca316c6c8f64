// The grid of cells in which splats are summed. A cell has the sums of its splats' weighted light and of
// their weights, and the sum of their cover. All are integers, so the order of the splats cannot matter.
#include "../frame.glsl"

// The fixed-point values of 1.
const float COVER_SCALE = 1024.0;
const float WEIGHT_SCALE = 524288.0;

// The depth of each cell's nearest splat, if it is asked for. EMBEDDED, it always is: a compute shader
// cannot read another program's depth buffer, so a cell is tested as a whole when it is blended.
layout(std430, binding = 0) buffer SplatDepths { uint splat_depths[]; };

// Turns the bits of a depth into a number that is greater for what is nearer, and back.
uint by_nearness(uint bits) {
    return env.depth_is_reversed != 0u ? bits : ~bits;
}

int cell_number(ivec2 cell) {
    return cell.y * env.splat_grid.columns + cell.x;
}

// `pixel` is the middle of one.
int cell_of_pixel(vec2 pixel) {
    return cell_number(ivec2(pixel * (1.0 / float(env.splat_grid.cell_side))));
}
