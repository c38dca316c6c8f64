#version 430 core
// Lays the splats over the meshes.
#include "splat_cells.glsl"
#include "../srgb.glsl"

layout(binding = 0) uniform usamplerBuffer splat_lights;
layout(binding = 1) uniform usamplerBuffer splat_covers;

in vec2 clip;
layout(location = 0) out vec4 color;

void main() {
#ifdef EMBEDDED
    vec2 size = vec2(env.width, env.height);
    int cell = cell_of_pixel(floor(clamp((0.5 + 0.5 * clip) * size, vec2(0.0), size - 1.0)) + 0.5);
#else
    int cell = cell_of_pixel(gl_FragCoord.xy);
#endif
    float cover = float(texelFetch(splat_covers, cell).r) / COVER_SCALE;
    if (cover == 0.0) {
        discard;
    }
    uvec4 sum = texelFetch(splat_lights, cell);
    if (sum.a == 0u) {
        discard;
    }
    // One fish hides what it covers. Many overlap at random.
    float hidden = 1.0 - exp(-cover * (1.0 + 0.5 * min(cover, 1.0)));
    vec3 light = vec3(sum.rgb) * (1.0 / float(sum.a));
#ifdef EMBEDDED
    light = env.is_linear != 0u ? light : to_srgb(light);
    gl_FragDepth = gl_DepthRange.near + gl_DepthRange.diff * uintBitsToFloat(by_nearness(splat_depths[cell]));
#endif
    color = vec4(light, 1.0) * hidden;
}
