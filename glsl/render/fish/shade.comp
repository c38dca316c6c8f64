#version 430 core
// Follows a ray of the sun down each column of cells, and leaves the covers at 0 for the next frame.
#include "../../dispatch.glsl"
#include "shade.glsl"

layout(std430, binding = 1) writeonly buffer Depths { float depths[]; };

void main() {
    if (is_past_end()) {
        return;
    }
    // A cell's cover counts in full only from two cells below it, or each fish would be in its own shadow.
    float above = 0.0;
    float last = 0.0;
    for (int z = 0; z < SHADE_SIDE; z++) {
        int cell = z * SHADE_SIDE * SHADE_SIDE + int(item());
        depths[cell] = above + 0.5 * last;
        above += last;
        last = float(covers[cell]) / COVER_UNITS;
        covers[cell] = 0u;
    }
}
