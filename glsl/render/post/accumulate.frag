#version 430 core
// One sample's share of a frame, which blending adds to the others. Colors are premultiplied.
#include "../frame.glsl"
#include "layers.glsl"

layout(location = 1) uniform float share;

in vec2 clip;
layout(location = 0) out vec4 color;

void main() {
    color = mean_solid(ivec2(gl_FragCoord.xy));
#ifndef NO_WATER
    // A sum that keeps its highlights skips present.frag, so it gets its vignette here.
    color = vec4(over_water(color, 0.5 + 0.5 * clip) * (env.keeps_highlights != 0u ? vignette(clip) : 1.0), 1.0);
#endif
    color *= share;
}
