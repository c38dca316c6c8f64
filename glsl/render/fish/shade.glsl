// The school's shade is its optical depth toward the sun, in a cube of cells around the focus that is aligned
// with the sun's rays. See Kim and Neumann, "Opacity Shadow Maps", 2001.
#ifndef SHADE_SIDE
#define SHADE_SIDE 32
#endif

layout(std430, binding = 0) buffer Covers { uint covers[]; };

const float COVER_UNITS = 65536.0; // of a cell that is wholly covered

int cell_at(ivec3 cell) {
    return (cell.z * SHADE_SIDE + cell.y) * SHADE_SIDE + cell.x;
}
