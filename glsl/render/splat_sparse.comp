#version 430 core
// Adds the splats of sparse tiles straight to the picture.
#include "splat.glsl"

void add_share(ivec2 cell, Share share) {
    add_to_picture(cell, share);
}

void main() {
    uint stride = gl_NumWorkGroups.x * uint(GROUP_SIZE);
    uint count = commands[species_draw.number].sparse_count;
    for (uint i = gl_GlobalInvocationID.x; i < count; i += stride) {
        splat(splats[species_draw.first_slot + i], MIN_DENSE_SPLATS);
    }
}
