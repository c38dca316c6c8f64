// How a swimming fish bends. It is GLSL, and C as well for exports. All is in lengths, with the
// nose at z = 0.5.
#ifndef SHOAL_GLSL_RENDER_SPINE_H
#define SHOAL_GLSL_RENDER_SPINE_H

#include "portable.h"

#define TWIST 1.2f   // radians at the tail, for each length of its sweep
#define FIN_LAG 4.5f // radians of the beat, for each length above or below the spine

STRUCT(Stroke) {
    float beat;      // the tail's phase, in radians
    float sweep;     // of the tail, each way
    float waves;     // on the body
    float stiffness; // 1 keeps the bending near the tail
    float curve;     // into a turn, in radians a length
};

STRUCT(Bent) {
    float3 position, normal;
};

// `effort` is the speed over the cruising speed.
FUNCTION float sweep_at(float sweep, float effort) {
    return sweep * (0.25f + 1.1f * effort / (effort + 0.5f));
}

// A wave runs down the spine and grows. The head sways against the tail, about a pivot behind the
// gills. The quadratic envelope is that of Borazjani and Sotiropoulos, "Numerical Investigation of
// the Hydrodynamics of Carangiform Swimming in the Transitional and Inertial Flow Regimes", 2008.
FUNCTION Bent bend(Stroke stroke, float3 rest, float3 normal) {
    float along = 0.5f - rest.z;
    float square = along * along;
    float size =
        stroke.sweep * blend(0.2f - 0.8f * along + 1.6f * square,
                             0.08f - 0.3f * along + 1.22f * square * square, stroke.stiffness);
    float growth =
        stroke.sweep * blend(3.2f * along - 0.8f, 4.88f * square * along - 0.3f, stroke.stiffness);
    float angle =
        2.0f * PI_F * stroke.waves * along + FIN_LAG * square * abs_float(rest.y) - stroke.beat;
    float left = size * sin_float(angle) + 0.5f * stroke.curve * rest.z * rest.z;
    float slope = stroke.curve * rest.z - growth * sin_float(angle) -
                  size * 2.0f * PI_F * stroke.waves * cos_float(angle);
    Bent bent = {make3(rest.x + left * (1.0f + TWIST * rest.y), rest.y, rest.z - slope * rest.x),
                 make3(normal.x + slope * normal.z, normal.y, normal.z - slope * normal.x)};
    return bent;
}

// Pectoral fins row by turns. `reach` is how far a vertex goes, outward and upward.
FUNCTION float3 row(Stroke stroke, float3 rest, float reach_x, float reach_y) {
    float swing = sin_float(rest.x > 0.0f ? stroke.beat : stroke.beat + 2.0f);
    return make3(rest.x + reach_x * swing, rest.y + reach_y * swing,
                 rest.z + 0.6f * abs_float(reach_x) * swing);
}

#endif
