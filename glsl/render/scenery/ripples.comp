#version 430 core
// The texels of the ripple texture: the surface's slope, and the caustics with a mean of 1.
#include "../../dispatch.glsl"
#include "waves.glsl"

layout(std430, binding = 1) writeonly buffer Texels { uvec2 texels[]; };

void main() {
    if (is_past_end()) {
        return;
    }
    ivec2 at = ivec2(item() % uint(RIPPLE_SIDE), item() / uint(RIPPLE_SIDE));
    uint sum = 4u * photons[texel_at(at)] + photons[texel_at(at + ivec2(1, 0))] +
               photons[texel_at(at - ivec2(1, 0))] + photons[texel_at(at + ivec2(0, 1))] +
               photons[texel_at(at - ivec2(0, 1))];
    float sparseness = float(RIPPLE_SIDE) / float(PHOTON_SIDE);
    float caustic = float(sum) / (8.0 * PHOTON_UNITS) * sparseness * sparseness;
    vec2 place = vec2(at) / float(RIPPLE_SIDE);
    vec2 slope = slope_at(place, 0) + slope_at(place, 1);
    // Waves come in groups, so a filament flares and fades along its length.
    caustic = max(1.0 + (caustic - 1.0) * (0.2 + 1.5 * smoothstep(-0.55, 0.6, slope.x - 0.6 * slope.y)), 0.25);
    texels[item()] = uvec2(packHalf2x16(slope), packHalf2x16(vec2(caustic, 0.0)));
}
