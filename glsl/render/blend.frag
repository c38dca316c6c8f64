#version 430 core
// Lays the splats over the meshes.
#include "splat_cells.glsl"

layout(location = 0) out vec4 color;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy) / splat_cell_side;
    SplatCell sum = splat_cells[at.y * splat_cell_grid().x + at.x];
    if (sum.weight == 0u) {
        discard;
    }
    // One fish hides what it covers. Many overlap at random.
    float cover = float(sum.cover) / COVER_SCALE;
    float hidden = 1.0 - exp(-cover * (1.0 + 0.5 * min(cover, 1.0)));
    vec3 light = vec3(sum.red, sum.green, sum.blue) / float(sum.weight);
    color = vec4(light, 1.0) * hidden;
}
