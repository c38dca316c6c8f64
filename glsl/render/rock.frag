#version 430 core
// Rock or a mesh's own materials, with what grows on them; or rippled sand.
#include "../model/quaternion.h"
#include "light.glsl"
#ifdef MATERIALS
#include "materials.glsl"
#endif

layout(std140, binding = 0) uniform RockBlock { Rock rock; };
layout(binding = UNIT_GRAIN) uniform sampler2D grain; // the slope of a noise, that noise, and another
layout(binding = UNIT_BACKDROP) uniform sampler2D backdrop;

in RockSurface {
    vec3 point;
    vec3 own_point, own_normal;
    centroid vec3 plant_color;
#ifdef PLANTS
    vec3 pattern;
#endif
#ifdef MATERIALS
    vec2 skin_place;
    centroid vec4 tint;
    flat uvec4 mapping;
#endif
} surface;

layout(location = 0) out vec4 color;

const float CONTACT_REACH = 0.9; // scales

struct Grain {
    vec3 slope;
    vec2 noise; // from -1 to 1
};

// From the three sides of a box, by how squarely the surface faces each.
Grain grain_at(vec3 place, vec3 normal) {
    vec3 share = normal * normal * normal * normal;
    share /= share.x + share.y + share.z;
    vec4 x = (2.0 * texture(grain, place.yz) - 1.0) * share.x;
    vec4 y = (2.0 * texture(grain, place.xz) - 1.0) * share.y;
    vec4 z = (2.0 * texture(grain, place.xy) - 1.0) * share.z;
    return Grain(vec3(y.x + z.x, x.x + z.y, x.y + y.y), (x.zw + y.zw + z.zw) / length(share));
}

struct Finish {
    vec3 albedo, slope;
};

Finish stone(vec3 place, vec3 normal) {
    Grain coarse = grain_at(place / 4.3 + vec3(rock.color.g, rock.color.b, rock.color.r) * 7.0, normal);
#ifdef PLAIN
    Grain fine = coarse;
#else
    Grain fine = grain_at(place / 0.9, normal);
#endif
    vec3 albedo = rock.color * (1.0 + 0.55 * coarse.noise.x + 0.45 * fine.noise.x);
    vec3 slope = 1.1 * coarse.slope + 0.9 * fine.slope;
#ifdef MATERIALS
    vec3 own = material_color(surface.tint, surface.mapping, surface.skin_place, dFdx(surface.skin_place), dFdy(surface.skin_place));
    albedo = is_set(surface.tint) ? pow(max(own, 0.0), vec3(2.2)) : albedo;
    slope *= is_set(surface.tint) ? rock.growth : 1.0;
#endif

    // Weed on what faces the light, and patches of crust and sponge.
    float edge = coarse.noise.y + 0.35 * fine.noise.x;
    float weed = smoothstep(0.3, 0.9, normal.y + coarse.noise.x);
    vec3 living = mix(albedo, vec3(0.20, 0.23, 0.07) * (1.0 + fine.noise.y), 0.7 * weed);
    living = mix(living, vec3(0.62, 0.13, 0.16) * (1.0 + 1.6 * fine.noise.x), 0.6 * smoothstep(0.18, 0.4, edge));
    living = mix(living, vec3(0.75, 0.36, 0.06) * (1.0 + fine.noise.x), 0.6 * smoothstep(0.28, 0.45, -edge));
    return Finish(mix(albedo, living, rock.growth), slope);
}

#ifdef PLANTS
// A sea fan's ribs fork as they spread, with a net between them. From afar it is whole.
bool is_hole(vec2 place, vec2 noise) {
    vec2 net = vec2(place.x * exp2(floor(2.0 + 3.6 * sqrt(max(place.y, 0.0)))), 15.0 * place.y) + noise * vec2(1.6, 2.6);
    vec2 away = abs(fract(net) - 0.5);
    vec2 blur = fwidth(vec2(32.0, 15.0) * place);
    return place.y + 0.3 * noise.x > 0.93 || all(lessThan(away, vec2(0.33, 0.45) - 0.2 * blur));
}

Finish plant(vec3 place, vec3 normal) {
    float pattern = round(surface.pattern.x);
    Grain grain = grain_at(place / (pattern == PATTERN_POLYPS ? 0.1 : 0.5), normal);
    // The contours of a noise wind as a brain coral's ridges do.
    float turns = 46.0 * grain.noise.y;
    float ridge = sin(turns) / (1.0 + 0.4 * fwidth(turns) * fwidth(turns));
    vec3 ridge_slope = dFdx(ridge) * dFdx(place) / max(dot(dFdx(place), dFdx(place)), 1e-12) +
                       dFdy(ridge) * dFdy(place) / max(dot(dFdy(place), dFdy(place)), 1e-12);
    float spread = length(fwidth(surface.pattern.yz));
    if (pattern == PATTERN_LACE && is_hole(surface.pattern.yz, grain.noise)) {
        discard;
    }
    if (pattern == PATTERN_GROOVES) {
        return Finish(surface.plant_color * (0.68 + 0.36 * ridge), 0.003 * ridge_slope + 0.3 * grain.slope);
    }
    if (pattern == PATTERN_LACE) {
        float rib = abs(2.0 * fract(3.5 * surface.pattern.y + 1.2 * grain.noise.y * surface.pattern.z) - 1.0);
        return Finish(surface.plant_color * (0.2 + 0.5 * sqrt(rib) + 0.5 * grain.noise.x), grain.slope);
    }
    // A plate has grown in rings, and has ribs that run outward.
    float radius = length(surface.pattern.yz);
    float ribs = sin(70.0 * atan(surface.pattern.z, surface.pattern.y + 1e-9) + 9.0 * grain.noise.y);
    float rings = radius * (0.6 * sin(95.0 * radius + 4.0 * grain.noise.y) + 1.1 * ribs * max(1.0 - 150.0 * spread, 0.0));
    return pattern == PATTERN_POLYPS ? Finish(surface.plant_color * (0.75 + 1.1 * grain.noise.x + rings), 2.2 * grain.slope)
                                     : Finish(surface.plant_color, vec3(0.0));
}
#endif

Finish sand(vec3 place) {
    vec4 broad = 2.0 * texture(grain, place.xz / 19.0) - 1.0;
    vec4 fine = 2.0 * texture(grain, place.xz / 0.8) - 1.0;
    const vec2 ACROSS = vec2(0.8, 0.6);
    float phase = 17.0 * dot(place.xz, ACROSS) + 34.0 * broad.w + 9.0 * broad.z;
    float ripple = cos(phase) * (0.36 + 0.4 * broad.z) / (1.0 + fwidth(phase) * fwidth(phase));
    vec2 slope = ACROSS * ripple + 0.3 * fine.xy + 0.25 * broad.xy;
    return Finish(rock.color * (0.8 + 0.35 * broad.z + 0.45 * fine.z + 0.5 * ripple), vec3(slope.x, 0.0, slope.y));
}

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

void main() {
    vec3 own_normal = normalize(gl_FrontFacing ? surface.own_normal : -surface.own_normal);
    vec3 place = surface.own_point / env.scale;
#ifdef GROUND
    Finish finish = sand(place);
#elif defined(PLANTS)
    Finish finish = plant(place, own_normal);
#else
    Finish finish = stone(place, own_normal);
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
    float blur = 0.5 * length(fwidth(entry_of(surface.point)));
#ifdef PLAIN
    light.sun *= caustic_on(surface.point, blur, outward);
#else
    light.sun *= colored_caustic_on(surface.point, blur, outward);
#endif
#ifdef PLANTS
    // Fans and grass are thin enough to glow against the sun.
    float translucence = abs(surface.pattern.x - 1.5) > 1.0 ? 0.55 : 0.2;
#else
    float translucence = 0.0;
#endif
    vec3 lit = max(finish.albedo, 0.0) * (0.42 * light.glow * ambient_on(normal) + 0.62 * light.sun * max(mix(dot(normal, env.sun), 1.0, translucence), 0.0));

    vec2 pixel = gl_FragCoord.xy / vec2(env.width, env.height);
    vec4 behind = textureLod(backdrop, pixel, 0.0);
    vec3 haze = water_glow(ray_through(2.0 * pixel - 1.0)) * daylight_at(vec3(0.0)) * behind.a;
    float range = range_of(surface.point);
#ifdef GROUND
    // What a side view has before the school is as hazy as the school, and as far again as it comes forward.
    float school = dot(view.focus, view.forward);
    range = view.is_flat != 0u ? school + abs(dot(surface.point, view.forward) - school) : range;
#endif
    vec3 through = transmittance(range);
    color = vec4(mix(behind.rgb, tone_mapped(lit * through + haze * haze_share(through)), smoothstep(0.0, 0.12, through.b)), 1.0);
}
