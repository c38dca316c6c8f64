// A position in 32 bits, so that one fetch brings four: 11 bits of x, 11 of y and 10 of z. Each axis
// repeats every four to eight search radii, which only makes a few far fish look near.
#include "../../model/layout.h"

const uint ROUGH_Y = 0x001ffc00u;
const uint ROUGH_Z = 0x000003ffu;

// On the scale of Grid.sift_shift, a step of x or y is 2^21 and one of z is 2^22. An offset is off by
// under 2^22 on each axis.
const float ROUGH_ERROR = 3.5 * 2097152.0;

uint pack_rough(Grid grid, ivec3 position) {
    uvec3 scaled = uvec3(position) << grid.sift_shift;
    return (scaled.x & ~(ROUGH_Y | ROUGH_Z)) | scaled.y >> 21 << 10 | scaled.z >> 22;
}

// One subtraction serves all three axes. The lower fields stay below x and y as a fraction of a step.
vec3 rough_offset(uint to, uint from) {
    uint fields = to - from;
    return vec3(ivec3(fields, fields << 11, fields << 22));
}
