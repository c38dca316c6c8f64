// How a fish takes the light. A skin's alpha says how much of it is mirror.
#include "light.glsl"

layout(binding = UNIT_SKIN) uniform sampler2D skin;

// The light that reaches the eye is the skin's color * mix(matte, shine, skin.a) + veil.
struct Sheen {
    vec3 matte, shine, veil;
};

// The platelets in a silver skin stand upright however the flank curves. So a level fish mirrors
// the water beside it, and one that banks flashes with the light from above.
vec3 platelet_of(vec3 normal) {
    return normal * vec3(1.0, 0.7, 1.0);
}

Sheen sheen_of(vec3 point, vec3 normal, vec3 platelet, Lighting light) {
    vec3 gaze = gaze_at(point);
    vec3 mirrored = reflect(gaze, platelet);
    vec3 matte = light.glow * ambient_on(normal) + light.sun * max(0.72 * dot(normal, env.sun) + 0.28, 0.0);

    // Scales are not flat: a broad gleam lies around the sharp glint.
    float sunward = 0.5 + 0.5 * dot(mirrored, env.sun);
    float gleam = sunward * sunward * sunward;
    float glint = gleam * gleam * gleam * gleam;
    vec3 shine = light.glow * (3.0 * water_glow(mirrored) + 0.3 * ambient_on(mirrored)) +
                 light.sun * (0.75 * gleam * (0.3 + sunward) + 5.0 * glint * glint);

    // A wet skin mirrors at its edges, whatever its color.
    float edge = 1.0 - abs(dot(gaze, normal));
    vec3 gloss = 0.22 * edge * edge * edge * light.glow * water_glow(reflect(gaze, normal));

    vec3 through = transmittance(range_of(point));
    vec3 haze = water_glow(gaze) * daylight_at(vec3(0.0));
    return Sheen(matte * through, shine * through, haze * haze_share(through) + gloss * through);
}

// A false color is lit only enough to keep its shape, so that it can be read from the legend.
vec4 with_relief(vec4 false_color, vec3 point, vec3 normal) {
    float facing = abs(dot(gaze_at(point), normal));
    return vec4(false_color.rgb * (0.62 + 0.2 * normal.y + 0.33 * facing), false_color.a);
}

vec3 seen_through(vec4 color, Sheen sheen, vec4 false_color) {
    return mix(tone_mapped(color.rgb * color.rgb * mix(sheen.matte, sheen.shine, color.a) + sheen.veil),
               false_color.rgb, false_color.a);
}

// Each fish is a little lighter or darker, warmer or colder.
Lighting with_jitter(Lighting light, vec3 jitter) {
    vec3 tint = (1.0 + 0.16 * jitter.x) * (1.0 + 0.07 * jitter.y * vec3(1.0, 0.2, -0.6));
    return Lighting(light.sun * tint, light.glow * tint);
}
