#version 430 core
// Rock or a mesh's own materials, with what grows on them; or rippled sand.
#include "../model/quaternion.h"
#include "light.glsl"
#ifdef MATERIALS
#include "materials.glsl"
#endif

layout(std140, binding = 0) uniform RockBlock { Rock rock; };
layout(binding = UNIT_BACKDROP) uniform sampler2D backdrop;

in RockSurface {
    vec3 point;
    vec3 own_point, own_normal;
    centroid vec3 plant_color;
#ifdef PLANTS
    vec3 pattern;
#else
    float plant_shade;
#endif
#ifdef MATERIALS
    vec2 skin_place;
    centroid vec4 tint;
    flat uvec4 mapping;
#endif
} surface;

#include "finish.glsl"

layout(location = 0) out vec4 color;

const float CONTACT_REACH = 0.9; // scales
const float FOREGROUND_DEPTH = 0.7; // of the distance to the school

// Water scatters so much that no shadow has a sharp edge.
float soft_shadow(vec3 point) {
    mat3 axes = sun_axes() * (0.09 * env.scale);
    return 0.25 * (clear_of_rocks(point + axes[0]) + clear_of_rocks(point - axes[0]) +
                   clear_of_rocks(point + axes[1]) + clear_of_rocks(point - axes[1]));
}

// How much of the water around a point is open, by the share of points above the surface that the sun
// reaches. It darkens the foot of a rock or a coral, on the sunny side too.
float openness(vec3 point, vec3 normal) {
    const int TAPS = 16;
    const float GOLDEN_ANGLE = 2.3999632;
    vec3 across = normalize(cross(normal, abs(normal.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    vec3 along = cross(normal, across);
    float jitter = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    float open = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float angle = GOLDEN_ANGLE * float(i) + 2.0 * PI_F * jitter;
        float reach = CONTACT_REACH * env.scale * (float(i) + jitter) / float(TAPS);
        open += clear_of_rocks(point + reach * (cos(angle) * across + sin(angle) * along + 0.25 * normal));
    }
    return open / float(TAPS);
}

// With no perspective, ground that fills the foot of a side view would look like a wall. So what lies
// before the school takes its haze, and ground its pattern, from where a perspective would show.
vec3 seeming_point(vec3 point) {
    float school = max(dot(view.focus, view.forward), 1e-6);
    float before = view.is_flat != 0u ? max(school - dot(point, view.forward), 0.0) : 0.0;
    before *= 1.0 - smoothstep(0.0, 0.25, abs(view.forward.y));
    float shrinking = before / (before + FOREGROUND_DEPTH * school);
    return point + shrinking * (0.8 * before * view.forward - dot(point, view.right) * view.right);
}

void main() {
    vec3 own_normal = normalize(gl_FrontFacing ? surface.own_normal : -surface.own_normal);
    vec3 place = surface.own_point / env.scale;
    float cover = 1.0;
    vec3 seeming = seeming_point(surface.point);
    vec3 patterned = surface.point;
#ifdef GROUND
    patterned = seeming;
    Finish finish = sand(place + rotate_back(rock.rotation, seeming - surface.point) / env.scale);
#elif defined(PLANTS)
    Finish finish = plant(place, own_normal, cover);
#else
    Finish finish = stone(place, own_normal);
    finish.albedo *= 1.15 * exp(-0.9 * min(surface.plant_shade, 1.4));
#endif
    vec3 normal = rotate(rock.rotation, normalize(own_normal - across3(finish.slope, own_normal)));

    vec3 outward = rotate(rock.rotation, own_normal);
    vec3 lifted = surface.point + outward * (0.12 * env.scale + 0.005 * env.shadow_radius);
#ifdef PLAIN
    Lighting light = lighting_at(surface.point, clear_of_rocks(lifted));
#else
    Lighting light = lighting_at(surface.point, soft_shadow(lifted));
#ifndef PLANTS
    float open = openness(surface.point + outward * (0.005 * env.shadow_radius), outward);
    // A face that is turned from the sun is in its own shadow, which says nothing of what is near.
    open = mix(1.0, open * open, smoothstep(-0.1, 0.4, dot(outward, env.sun)));
    light.sun *= 0.3 + 0.7 * open;
    light.glow *= 0.6 + 0.4 * open;
#endif
#endif
    float blur = 0.5 * length(fwidth(entry_of(patterned)));
#ifdef PLAIN
    light.sun *= caustic_on(patterned, blur, outward);
#else
    light.sun *= colored_caustic_on(patterned, blur, outward);
#endif
#ifdef PLANTS
    // Fans and grass are thin enough to glow against the sun, and all stand out into the light.
    float translucence = abs(surface.pattern.x - 1.5) > 1.0 ? 0.55 : 0.2;
    light.glow *= 1.5;
#else
    float translucence = 0.0;
#endif
    vec3 lit = max(finish.albedo, 0.0) * (0.42 * light.glow * ambient_on(normal) + 0.62 * light.sun * max(mix(dot(normal, env.sun), 1.0, translucence), 0.0));

    vec2 pixel = gl_FragCoord.xy / vec2(env.width, env.height);
    vec4 behind = textureLod(backdrop, pixel, 0.0);
    vec3 haze = water_glow(ray_through(2.0 * pixel - 1.0)) * daylight_at(vec3(0.0)) * behind.a;
    // That foreground darkens as it nears, which keeps the eye on the fish.
    float brought = distance(seeming, surface.point) / max(dot(view.focus, view.forward), 1e-6);
    lit *= exp(-1.1 * brought);
    vec3 through = transmittance(range_of(seeming) + 0.55 * max(range_of(view.focus) - range_of(seeming), 0.0) * min(8.0 * brought, 1.0));
    color = vec4(mix(behind.rgb, tone_mapped(lit * through + haze * haze_share(through)), smoothstep(0.0, 0.12, through.b)), cover);
#if defined(PLANTS) && !defined(ALPHA_TO_COVERAGE)
    if (cover < 0.5) {
        discard;
    }
    color.a = 1.0;
#endif
}
