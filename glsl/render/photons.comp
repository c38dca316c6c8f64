#version 430 core
// Sends a lattice of sun rays through the waves, and counts where they land: the caustics. Half of
// each ray goes through each train. That gives long filaments that cross, where both trains at once
// would give a mosaic of cells.
#include "../dispatch.glsl"
#include "waves.glsl"

const float BENDING = 0.112; // tiles for a slope of 1; just past what brings the rays to a focus

void land(vec2 place) {
    vec2 at = (place + 1.0) * float(RIPPLE_SIDE);
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        vec2 part = mix(1.0 - fract(at), fract(at), vec2(corner));
        atomicAdd(photons[texel_at(ivec2(at) + corner)], uint(part.x * part.y * 0.5 * PHOTON_UNITS + 0.5));
    }
}

void main() {
    if (is_past_end()) {
        return;
    }
    vec2 place = vec2(item() % uint(PHOTON_SIDE), item() / uint(PHOTON_SIDE)) / float(PHOTON_SIDE);
    land(place + BENDING * slope_at(place, 0));
    land(place + BENDING * slope_at(place, 1));
}
