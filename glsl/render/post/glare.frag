#version 430 core
// The light that is too bright for the screen, at the bloom's low resolution.
#include "layers.glsl"

in vec2 clip;
layout(location = 0) out vec4 color;

const vec3 WATER_TINT = vec3(0.45, 1.0, 1.15); // a halo has come a longer way than what it surrounds
const int MAX_TAPS = 12; // each way; beyond that, pixels are skipped

// About how much the tone curve took away. Only what is nearly white has lost much.
vec3 excess(vec3 shown) {
    float white = min(dot(shown, vec3(0.45, 0.4, 0.15)), 1.0);
    return WATER_TINT * shown * white * white / (1.12 - white);
}

void main() {
    vec2 size = vec2(solids_size());
    vec2 texel = 0.5 * abs(vec2(dFdx(clip.x), dFdy(clip.y)));
    int taps = clamp(int(ceil(texel.y * size.y)), 1, MAX_TAPS);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < taps * taps; i++) {
        vec2 place = 0.5 + 0.5 * clip + texel * ((vec2(i % taps, i / taps) + 0.5) / float(taps) - 0.5);
        sum += excess(over_water(texelFetch(solids, ivec2(place * size), 0), place));
    }
    color = vec4(sum / float(taps * taps), 1.0);
}
