// A position in 32 bits, so that one fetch brings four: 11 bits of x, 11 of y and 10 of z. Each axis
// repeats every four to eight search radii, which only makes a few far fish look near.
#include "../model/layout.h"

// The length of an error of one step on each axis, on the scale of `rough_scale`.
const float ROUGH_ERROR = 2.45 * 2097152.0;

// Each axis over the whole range of an int.
uvec3 rough_scale(Grid grid, ivec3 position) {
    return uvec3(position) << grid.sift_shift;
}

uint pack_rough(Grid grid, ivec3 position) {
    uvec3 scaled = rough_scale(grid, position);
    return (scaled.x & 0xffe00000u) | scaled.y >> 21 << 10 | scaled.z >> 22;
}

// On that scale again. The fields that are left below x and y are within the error.
uvec3 unpack_rough(uint rough) {
    return uvec3(rough, rough << 11, rough << 22);
}
