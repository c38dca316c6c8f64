#version 430 core
// Takes the mean of each pixel's samples, puts the water behind it and the bloom over it, and encodes
// it for the screen.
#include "layers.glsl"
#include "../srgb.glsl"

layout(binding = UNIT_BLOOM) uniform sampler2D bloom;
layout(location = 1) uniform float bloom_strength;
layout(location = 2) uniform bool has_alpha; // or else fish with no water lie on black

in vec2 clip;
layout(location = 0) out vec4 color;

void main() {
    vec4 solid = mean_solid(ivec2(gl_FragCoord.xy));
#ifdef NO_WATER
    float alpha = has_alpha ? solid.a : 1.0;
    color = alpha < 0.5 / 255.0 ? vec4(0.0) : vec4(to_srgb(clamp(solid.rgb / alpha, 0.0, 1.0)), alpha);
#else
    vec3 light = over_water(solid, 0.5 + 0.5 * clip);
#ifndef PLAIN
    light = 1.0 - (1.0 - light) * exp(-bloom_strength * textureLod(bloom, 0.5 + 0.5 * clip, 0.0).rgb);
#endif
    light *= mix(vignette(clip), 1.0, light.r * light.b); // what is too bright to show stays white
    // A fraction of a level of noise hides the bands in so smooth a gradient. It is the R2 sequence of
    // Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    color = vec4(to_srgb(max(light, 0.0)) + dither / 255.0, 1.0);
#endif
}
