// The sums that splats leave, one Blot for each square of `blot_side` pixels.
#include "frame.glsl"

layout(std430, binding = 0) buffer Blots { Blot blots[]; };
layout(location = 1) uniform int blot_side;

// What 1 is stored as.
const float COVER_SCALE = 1024.0;
const float WEIGHT_SCALE = 65536.0;


ivec2 blot_grid() {
    return (ivec2(scape.width, scape.height) + blot_side - 1) / blot_side;
}
