// The school's shade is a cube of cells around the focus, in the sun's axes.
#ifndef SHADE_SIDE
#define SHADE_SIDE 32
#endif

layout(std430, binding = 0) buffer Covers { uint covers[]; };

const float COVER_UNITS = 65536.0; // of a cell that is wholly covered

int cell_at(ivec3 cell) {
    return (cell.z * SHADE_SIDE + cell.y) * SHADE_SIDE + cell.x;
}
