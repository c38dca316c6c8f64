#include "body/noise.h"

#include "glsl/model/arithmetic.h"
#include "glsl/model/random.h"

#include <math.h>

static const float PERSISTENCE = 0.56F; // of each octave's strength, in the next

// A corner's weight along one axis. `away` is at most 1, so this needs none of `ease`'s clamps.
static float fade(float away) {
    float t = 1 - fabsf(away);
    return t * t * (3 - 2 * t);
}

// Each corner of a lattice has a random slope.
static float one_octave(float3 point, uint32_t period, uint32_t seed) {
    float3 cell = make3(floorf(point.x), floorf(point.y), floorf(point.z));
    float sum = 0;
#pragma GCC unroll 8 // so that the corners share the first rounds of their hashes
    for (int i = 0; i < 8; i++) {
        int3 side = make_int3(i & 1, i >> 1 & 1, i >> 2);
        float3 away = subtract3(point, add3(cell, to_float3(side)));
        uint32_t bits = random_bits(seed, (to_uint((int)cell.x) + to_uint(side.x)) & (period - 1),
                                    (to_uint((int)cell.y) + to_uint(side.y)) & (period - 1),
                                    (to_uint((int)cell.z) + to_uint(side.z)) & (period - 1));
        sum += dot3(random_vector(bits), away) * fade(away.x) * fade(away.y) * fade(away.z);
    }
    return sum;
}

float noise_at(const float point[3], uint32_t period, int octaves, uint32_t seed) {
    float3 at = make3(point[0], point[1], point[2]);
    float strength = 1;
    float sum = 0;
    for (int octave = 0; octave < octaves; octave++) {
        sum += strength * one_octave(at, period << octave, seed + (uint32_t)octave);
        at = scale3(at, 2);
        strength *= PERSISTENCE;
    }
    return sum;
}
