#version 430 core
// Adds the splats of sparse tiles straight to the picture.
#include "splat.glsl"

void add_share(ivec2 cell, Share share) {
    add_to_picture(cell, share);
}

// The invocations past the end of the list repeat its last splat, with no cover.
void main() {
    uint i = gl_WorkGroupID.y * gl_NumWorkGroups.x * uint(GROUP_SIZE) + gl_GlobalInvocationID.x;
    uint count = commands[species_draw.number].sparse_count;
    Splat splat = splat_of(splats[species_draw.first_slot + min(i, count - 1u)], MIN_DENSE_SPLATS);
    splat.area = i < count ? splat.area : 0.0;
    stroke(splat);
}
