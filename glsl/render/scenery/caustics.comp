#version 430 core
// Sends a lattice of sun rays through the waves, and counts where they land, as in Arvo, "Backward Ray
// Tracing", 1986. Half of each ray goes through each train of waves. That gives long filaments that cross,
// where both trains at once would give a mosaic of cells.
//
// A work group has a square of the lattice, whose rays land close together. It counts them in a window of
// shared memory, and then adds each texel of that once.
#define GROUP_SIDE 16 // rays; it divides PHOTON_SIDE
#define GROUP_SIZE 256
#include "../../dispatch.glsl"
#include "waves.glsl"

const int WINDOW_SIDE = 32; // texels
const float BENDING = 0.112; // tiles for a slope of 1; just past what brings the rays to a focus

shared uint window[WINDOW_SIDE * WINDOW_SIDE];
shared ivec2 window_corner;

void land(vec2 at) {
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        vec2 part = mix(1.0 - fract(at), fract(at), vec2(corner));
        uint share = uint(part.x * part.y * 0.5 * PHOTON_UNITS + 0.5);
        ivec2 within = ivec2(at) + corner - window_corner;
        if (all(lessThan(uvec2(within), uvec2(WINDOW_SIDE)))) {
            atomicAdd(window[within.y * WINDOW_SIDE + within.x], share);
        } else {
            atomicAdd(photons[texel_at(ivec2(at) + corner)], share);
        }
    }
}

void trace(int train) {
    const int GROUPS = PHOTON_SIDE / GROUP_SIDE;
    int own = int(gl_LocalInvocationIndex);
    int group = int(item()) / GROUP_SIZE;
    ivec2 ray = ivec2(own % GROUP_SIDE, own / GROUP_SIDE);
    vec2 place = vec2(ivec2(group % GROUPS, group / GROUPS) * GROUP_SIDE + ray) / float(PHOTON_SIDE);
    vec2 at = (place + BENDING * slope_at(place, train) + 1.0) * float(RIPPLE_SIDE);
    if (ray == ivec2(GROUP_SIDE / 2)) {
        window_corner = ivec2(at) - WINDOW_SIDE / 2;
    }
    for (int i = own; i < window.length(); i += GROUP_SIZE) {
        window[i] = 0u;
    }
    memoryBarrierShared();
    barrier();

    land(at);
    ivec2 corner = window_corner; // before the next train replaces it
    memoryBarrierShared();
    barrier();

    for (int i = own; i < window.length(); i += GROUP_SIZE) {
        if (window[i] != 0u) {
            atomicAdd(photons[texel_at(corner + ivec2(i % WINDOW_SIDE, i / WINDOW_SIDE))], window[i]);
        }
    }
}

void main() {
    trace(0);
    trace(1);
}
