// The two layers of a frame: what is solid, with several samples a pixel, and the water behind it.
#include "../layout.h"

#if defined(SAMPLES) && SAMPLES > 1
layout(binding = UNIT_COLOR) uniform sampler2DMS solids;
#define solids_size() textureSize(solids)
#else
#define SAMPLES 1
layout(binding = UNIT_COLOR) uniform sampler2D solids;
#define solids_size() textureSize(solids, 0)
#endif
layout(binding = UNIT_BACKDROP) uniform sampler2D backdrop;

vec4 mean_solid(ivec2 at) {
    vec4 solid = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        solid += texelFetch(solids, at, i) / float(SAMPLES);
    }
    return solid;
}

// `place` is from 0 to 1 across the picture.
vec3 over_water(vec4 solid, vec2 place) {
    return solid.rgb + (1.0 - solid.a) * textureLod(backdrop, place, 0.0).rgb;
}

float vignette(vec2 clip) {
    return 1.0 - 0.16 * dot(clip, clip);
}
