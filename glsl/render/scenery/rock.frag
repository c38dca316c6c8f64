#version 430 core
// Rock or a mesh's own materials, with what grows on them; or rippled sand.
#include "../../model/quaternion.h"
#include "../light.glsl"
#ifdef MATERIALS
#include "../materials.glsl"
#endif

layout(std140, binding = 0) uniform RockBlock { Rock rock; };
layout(binding = UNIT_BACKDROP) uniform sampler2D backdrop;

#define DIRECTION in
#include "rock_surface.glsl"
#include "rock_material.glsl"

layout(location = 0) out vec4 color;

const float CONTACT_REACH = 0.9; // scales
const float FORESHORTENING = 0.3;
const float FOREGROUND_DEPTH = 1.2; // of the distance to the school

// Water scatters so much that no shadow has a sharp edge. This is percentage-closer filtering: Reeves, Salesin
// and Cook, "Rendering Antialiased Shadows with Depth Maps", 1987.
float soft_shadow(vec3 point) {
    mat3 axes = sun_axes() * (0.09 * env.scale);
    return 0.25 * (sun_visibility(point + axes[0]) + sun_visibility(point - axes[0]) +
                   sun_visibility(point + axes[1]) + sun_visibility(point - axes[1]));
}

// Ambient occlusion, estimated by the share of points above the surface that the sun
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
        open += sun_visibility(point + reach * (cos(angle) * across + sin(angle) * along + 0.25 * normal));
    }
    return open / float(TAPS);
}

// 1 in a level side view, and 0 in any view that sees the ground from above.
float edge_on() {
    return view.is_flat != 0u ? 1.0 - smoothstep(0.0, 0.25, abs(view.forward.y)) : 0.0;
}

// Edge on, ground fills the foot of the picture like a wall. So it takes its pattern and its haze from
// the point that a perspective would show there.
vec3 seeming_point(vec3 point) {
    float school = max(dot(view.focus, view.forward), 1e-6);
    float before = (from_eye(rock.center).y - point.y) / FORESHORTENING;
    float shrinking = max(before, 0.0) / (max(before, 0.0) + FOREGROUND_DEPTH * school);
    vec3 seeming = (school - before * (1.0 - 0.8 * shrinking)) * view.forward +
                   dot(point, view.right) * (1.0 - shrinking) * view.right + dot(point, view.up) * view.up;
    return mix(point, seeming, edge_on());
}

void main() {
    vec3 own_normal = normalize(gl_FrontFacing ? surface.own_normal : -surface.own_normal);
    vec3 place = surface.own_point / env.scale;
    float cover = 1.0;
    vec3 seeming = surface.point;
#ifdef GROUND
    seeming = seeming_point(surface.point);
    RockMaterial material = sand(place + rotate_back(rock.rotation, seeming - surface.point) / env.scale);
#elif defined(PLANTS)
    RockMaterial material = plant(place, own_normal, cover);
#else
    RockMaterial material = stone(place, own_normal);
    material.albedo *= 1.15 * exp(-0.9 * min(surface.plant_shade, 1.4));
#endif
    vec3 normal = rotate(rock.rotation, normalize(own_normal - across3(material.slope, own_normal)));

    vec3 outward = rotate(rock.rotation, own_normal);
    vec3 lifted = surface.point + outward * (0.12 * env.scale + 0.005 * env.shadow_radius);
#ifdef PLAIN
    Lighting light = lighting_at(surface.point, sun_visibility(lifted));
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
    float blur = 0.5 * length(fwidth(surface_entry_of(seeming)));
#ifdef PLAIN
    light.sun *= caustic_on(seeming, blur, outward);
#else
    light.sun *= colored_caustic_on(seeming, blur, outward);
#endif
#ifdef PLANTS
    // Fans and grass are thin enough to glow against the sun, and all stand out into the light.
    float translucence = abs(surface.pattern.x - 1.5) > 1.0 ? 0.55 : 0.2;
    light.glow *= 1.5 + 2.5 * max(-outward.y, 0.0); // the ground throws light back up
#else
    float translucence = 0.0;
#endif
    vec3 lit = max(material.albedo, 0.0) * (0.42 * light.glow * ambient_on(normal) + 0.62 * light.sun * max(mix(dot(normal, env.sun), 1.0, translucence), 0.0));

    vec2 pixel = gl_FragCoord.xy / vec2(env.width, env.height);
    vec4 behind = textureLod(backdrop, pixel, 0.0);
    vec3 haze = water_glow(ray_through(2.0 * pixel - 1.0)) * view.daylight * behind.a;
    // A side view has no eye for things to come near, so some water always lies before them.
    float range = max(range_of(surface.point), edge_on() * 0.95 * range_of(view.focus));
#ifdef GROUND
    float nearness = edge_on() * clamp(1.0 - range_of(seeming) / max(range_of(view.focus), 1e-6), 0.0, 1.0);
    range *= mix(1.0, 1.7 - 1.6 * sqrt(nearness), edge_on());
    lit *= 1.0 - 0.45 * nearness;
#endif
    vec3 through = transmittance(range);
    color = vec4(mix(behind.rgb, tone_mapped(lit * through + haze * haze_share(through)), smoothstep(0.0, 0.12, through.b)), cover);
#if defined(PLANTS) && !defined(ALPHA_TO_COVERAGE)
    if (cover < 0.5) {
        discard;
    }
    color.a = 1.0;
#endif
}
