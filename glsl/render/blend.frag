#version 430 core
// Lays the splats over the meshes.
#include "splat_cells.glsl"
#include "srgb.glsl"

in vec2 clip;
layout(location = 0) out vec4 color;

void main() {
    vec2 size = vec2(env.width, env.height);
    ivec2 at = ivec2(clamp((0.5 + 0.5 * clip) * size, vec2(0.0), size - 1.0)) / splat_cell_side;
    int cell = at.y * splat_cell_grid().x + at.x;
    SplatCell sum = splat_cells[cell];
    if (sum.weight == 0u) {
        discard;
    }
    // One fish hides what it covers. Many overlap at random.
    float cover = float(sum.cover) / COVER_SCALE;
    float hidden = 1.0 - exp(-cover * (1.0 + 0.5 * min(cover, 1.0)));
    vec3 light = vec3(sum.red, sum.green, sum.blue) / float(sum.weight);
#ifdef EMBEDDED
    light = env.is_linear != 0u ? light : to_srgb(light);
    gl_FragDepth = gl_DepthRange.near + gl_DepthRange.diff * uintBitsToFloat(by_nearness(splat_depths[cell]));
#endif
    color = vec4(light, 1.0) * hidden;
}
