#version 430 core
// Puts the water behind each sample, maps its light to the screen's range, and then takes the
// mean. In the other order, a glint would leave a jagged edge.
#include "frame.glsl"

#if defined(SAMPLES) && SAMPLES > 1
layout(binding = UNIT_COLOR) uniform sampler2DMS solids;
#else
#define SAMPLES 1
layout(binding = UNIT_COLOR) uniform sampler2D solids;
#endif
layout(binding = UNIT_BACKDROP) uniform sampler2D backdrop;

in vec2 clip;
layout(location = 0) out vec4 color;

const float VIGNETTE = 0.16;

// A film's curve: a soft toe, and a shoulder on which bright colors pale toward white.
vec3 tone_mapped(vec3 light) {
    light += 0.02 * max(light.g + light.b - 1.0, 0.0);
    return min(light * (2.2 * light + 0.22) / (light * (2.15 * light + 1.0) + 0.3), 1.0);
}

// Within half a level of the sRGB curve, from roots alone.
vec3 to_srgb(vec3 linear) {
    vec3 root = sqrt(linear);
    return min(12.92 * linear, max(vec3(0.04045), 0.81648 * root + 0.31288 * sqrt(root) - 0.04963 * linear - 0.08011));
}

void main() {
    vec3 water = textureLod(backdrop, 0.5 + 0.5 * clip, 0.0).rgb;
    float exposure = scape.exposure * (1.0 - VIGNETTE * dot(clip, clip));
    vec3 sum = vec3(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        vec4 solid = texelFetch(solids, ivec2(gl_FragCoord.xy), i);
        sum += tone_mapped(max(solid.rgb + (1.0 - solid.a) * water, 0.0) * exposure);
    }
    // A fraction of a level of noise hides the bands in so smooth a gradient.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    color = vec4(to_srgb(sum / float(SAMPLES)) + dither / 255.0, 1.0);
}
