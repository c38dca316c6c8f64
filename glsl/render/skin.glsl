// How a fish takes the light. A skin's alpha says how much of it is mirror.
#include "light.glsl"

layout(binding = UNIT_SKIN) uniform sampler2D skin;

// The light that reaches the eye is skin.rgb * mix(matte, shine, skin.a) + veil.
struct Sheen {
    vec3 matte, shine, veil;
};

// The platelets in a silver skin stand upright however the flank curves. So a level fish mirrors
// the water beside it, and one that banks flashes with the light from above.
vec3 platelet_of(vec3 normal) {
    return normal * vec3(1.0, 0.55, 1.0);
}

Sheen sheen_of(vec3 point, vec3 normal, vec3 platelet, Lighting light, vec4 false_color) {
    vec3 gaze = gaze_at(point);
    vec3 mirrored = reflect(gaze, platelet);
    vec3 matte = light.glow * ambient_on(normal) + light.sun * max(0.8 * dot(normal, scape.sun) + 0.2, 0.0);

    // Scales are not flat: a broad gleam lies around the sharp glint.
    float sunward = 0.5 + 0.5 * dot(mirrored, scape.sun);
    float gleam = sunward * sunward * sunward;
    float glint = gleam * gleam * gleam * gleam;
    vec3 shine = light.glow * water_glow(mirrored) * 1.9 + light.sun * (0.42 * gleam + 3.2 * glint * glint);

    // A wet skin mirrors at its edges, whatever its color.
    float edge = 1.0 - abs(dot(gaze, normal));
    vec3 gloss = 0.22 * edge * edge * edge * light.glow * water_glow(reflect(gaze, normal));

    vec3 through = transmittance(range_of(point));
    vec3 haze = water_glow(gaze) * daylight_at(vec3(0.0));
    Sheen sheen = Sheen(matte * through, shine * through, mix(haze, gloss, through));
    if (false_color.a > 0.0) {
        // Lit and fogged only enough to keep its shape, so that it can be read from the legend.
        float clear = 0.6 + 0.4 * through.g;
        vec3 color = false_color.rgb * (0.8 + 0.3 * normal.y - 0.25 * edge) / scape.exposure;
        sheen = Sheen(vec3(0.0), vec3(0.0), mix(haze, color, clear));
    }
    return sheen;
}

vec3 seen_through(vec4 color, Sheen sheen) {
    return color.rgb * mix(sheen.matte, sheen.shine, color.a) + sheen.veil;
}

// Each fish is a little lighter or darker, warmer or colder.
Lighting with_quirk(Lighting light, vec3 quirk) {
    vec3 tint = (1.0 + 0.16 * quirk.x) * (1.0 + 0.07 * quirk.y * vec3(1.0, 0.2, -0.6));
    return Lighting(light.sun * tint, light.glow * tint);
}
