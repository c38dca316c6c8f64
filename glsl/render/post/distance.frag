#version 430 core
// How far ahead the nearest thing in each pixel is. An obstacle that only hides fish does not count.
#include "layers.glsl"
#include "../splat/splat_cells.glsl"

#if SAMPLES > 1
layout(binding = UNIT_DEPTH) uniform sampler2DMS depths;
#else
layout(binding = UNIT_DEPTH) uniform sampler2D depths;
#endif

layout(location = 0) out float ahead;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    uint splat = splat_depths[cell_of_pixel(gl_FragCoord.xy)];
    float depth = splat != 0u ? uintBitsToFloat(by_nearness(splat)) : 1.0;
    for (int i = 0; i < SAMPLES; i++) {
        depth = min(depth, texelFetch(solids, at, i).a > 0.0 ? texelFetch(depths, at, i).r : 1.0);
    }
    ahead = depth < 1.0 ? min(distance_ahead(depth), FARTHEST_DISTANCE) : FARTHEST_DISTANCE;
}
