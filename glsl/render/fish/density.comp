#version 430 core
// Adds up how much sunlight the fish in each cell of the shade stop. A large species is sampled.
#include "../../dispatch.glsl"
#include "fish.glsl"
#include "../light.glsl"
#include "shade.glsl"

const uint MAX_CASTERS = 131072u;
const float MAX_COVER = 1.0; // of one cell by one fish, however large

void main() {
    uint share = (species_draw.count + MAX_CASTERS - 1u) / MAX_CASTERS;
    if (is_past_end() || scramble(texelFetch(motions, 2 * int(item())).w) % share != 0u) {
        return;
    }
    FishInstance fish = load_instance(item());
    vec3 at = shade_place(fish.center) * float(SHADE_SIDE) - 0.5;
    if ((fish.flags & FLAG_ABSENT) != 0u || any(lessThan(at, vec3(0.0))) ||
        any(greaterThanEqual(at, vec3(SHADE_SIDE - 1)))) {
        return;
    }
    float cells = fish.size * float(SHADE_SIDE) / (2.0 * SHADE_REACH * view.radius);
    float area = 0.5 * (species_draw.areas.x + species_draw.areas.y) * cells * cells * float(share);
    for (int i = 0; i < 8; i++) {
        ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1;
        vec3 part = mix(1.0 - fract(at), fract(at), vec3(corner));
        atomicAdd(covers[cell_at(ivec3(at) + corner)], uint(min(area, MAX_COVER * float(share)) * part.x * part.y * part.z * COVER_UNITS));
    }
}
