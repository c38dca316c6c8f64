#version 430 core
// The water behind everything: its glow, the surface from below, and shafts of sunlight.
// Alpha is the factor by which the shafts brighten the glow, for the haze before obstacles.
#include "light.glsl"

#ifndef SHAFT_STEPS
#define SHAFT_STEPS 8
#endif

in vec2 clip;
layout(location = 0) out vec4 color;

const float REFRACTION = 1.333;
const float RIM_PIXELS = 0.8;
const float RIM_SCATTER = 0.07;
const float SHAFT_TILE = 14.0;  // scales
const float SHAFT_RANGE = 26.0; // scales

// Each scale of ripples rides on the last.
vec2 surface_slope(vec2 place) {
    vec2 askew = mat2(0.8, 0.6, -0.6, 0.8) * place;
    vec2 slope = 0.06 * texture(ripples, place / 17.0).xy;
    slope += 0.15 * texture(ripples, askew / 6.1 + 0.7 * slope).xy;
#ifndef PLAIN
    slope += 0.075 * texture(ripples, place.yx / 2.3 + 1.1 * slope).xy;
#endif
    return slope;
}

// Deep blue overhead and pale at the horizon. The waves wring its bands of haze into the nested
// lines that make a surface look like glass.
vec3 sky(vec3 direction) {
    float near_sun = max(dot(direction, env.sun_in_air), 0.0);
    float halo = 0.45 * pow(near_sun, 7.0) + 2.2 * pow(near_sun, 70.0) + 60.0 * pow(near_sun, 1400.0);
    float low = 1.0 - clamp(direction.y, 0.0, 1.0);
    float turns = 40.0 * sqrt(low) + 6.0 * direction.x;
    float bands = sin(turns) / (1.0 + fwidth(turns) * fwidth(turns));
    vec3 blue = mix(vec3(0.04, 0.27, 0.75), vec3(1.5, 2.3, 2.9), low * low);
    return env.sunlight * (blue + vec3(1.3, 1.05, 0.85) * halo) * (1.0 + (0.2 + 0.6 * low) * bands);
}

// Within Snell's window the whole sky shows. Outside it the surface mirrors the deep.
vec3 surface_seen(vec3 ray, float range) {
    vec2 slope = env.waves * surface_slope((view.place.xz + ray.xz * range) / env.scale);
    vec3 normal = -normalize(vec3(slope.x, 1.0, slope.y));
    float facing = -dot(ray, normal);
    float leaving = 1.0 - REFRACTION * REFRACTION * (1.0 - facing * facing); // its cosine, squared
    float cosine = sqrt(max(leaving, 0.0));
    vec3 outward = normalize(REFRACTION * (ray + facing * normal) - cosine * normal);
    // The rim is as sharp as the pixels and the water between can show.
    float scattered = 1.0 - transmittance(range).g;
    float softness = 0.02 + RIM_SCATTER * scattered * scattered * scattered + RIM_PIXELS * fwidth(leaving);
    float open = smoothstep(-softness, softness, leaving) * (0.5 + 0.5 * smoothstep(0.0, 0.3, leaving));
    vec3 mirrored = reflect(ray, normal);
    vec3 below = water_glow(vec3(mirrored.x, 0.1 + 0.15 * ray.y + 1.5 * (mirrored.y + ray.y), mirrored.z));
    return mix(below, sky(outward), open);
}

// The mean, along the ray, of how the waves have gathered the sunlight and the fish have stopped it.
float shafts_along(vec3 ray, float range) {
    float far = min(range, SHAFT_RANGE * env.scale);
    float blur = float(textureQueryLevels(ripples)) - 6.6;
    float sum = 0.0;
    float total = 0.0;
    for (int i = 0; i < SHAFT_STEPS; i++) {
        float along = (float(i) + 0.5) / float(SHAFT_STEPS);
        vec3 point = ray * (far * along);
        float weight = exp(-1.6 * along) * smoothstep(0.0, 0.25, along);
        float gathered = textureLod(ripples, entry_of(point) / (SHAFT_TILE * env.scale), blur).b;
        float beam = 1.0 + (gathered - 1.0) * 1.6 * exp(-depth_of(point) / (16.0 * env.scale));
#if SHAFT_STEPS >= 16
        beam *= 0.45 + 0.55 * exp(-fish_above(point));
#endif
        sum += beam * weight;
        total += weight;
    }
    return max(mix(1.0, sum / total, env.shafts), 0.0);
}

void main() {
    vec3 ray = ray_through(clip);
    float range = max(view.surface, 0.0) / max(ray.y, 1e-4);
    float shafts = shafts_along(ray, range);
    vec3 haze = water_glow(ray) * daylight_at(vec3(0.0)) * shafts;
    vec3 through = transmittance(range) * smoothstep(0.0, 0.1, ray.y);
    color = vec4(tone_mapped(surface_seen(ray, range) * through + haze * haze_share(through)), shafts);
}
