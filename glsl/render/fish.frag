#version 430 core
#include "skin.glsl"
#include "srgb.glsl"
#ifdef MATERIALS
#include "materials.glsl"
#endif

#define DIRECTION in
#include "fish_surface.glsl"

layout(location = 0) out vec4 color;

const float SCALE_TILT = 1.7;
const float MEMBRANE_CLEARNESS = 0.75;

#ifndef PLAIN
// The skin between a fin's rays is partly clear. Rays that are too fine to see fade to their mean.
float opacity() {
    float between = abs(2.0 * fract(surface.fin.x) - 1.0);
    float ray = mix(smoothstep(0.4, 0.9, between), 0.35, min(2.0 * fwidth(surface.fin.x), 1.0));
    return 1.0 - MEMBRANE_CLEARNESS * clamp(surface.fin.y, 0.0, 1.0) * (1.0 - ray);
}
#endif

void main() {
#ifdef PLAIN
    Sheen sheen = Sheen(surface.matte, surface.shine, surface.veil);
    vec3 false_color = surface.veil;
    vec2 place = surface.skin_place;
    vec4 paint = texture(skin, place);
#else
    vec3 false_color = surface.false_color;
    vec2 place = surface.inner_skin_place;
    vec4 paint = textureGrad(skin, place, dFdx(surface.skin_place), dFdy(surface.skin_place));
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 normal = side * normalize(surface.normal);
    float blur = 1.0 / pixels_per_meter(to_clip(surface.point));
    Lighting light = Lighting(surface.sun * caustic_on(surface.point, blur, normal), surface.glow);
    // Each scale is a mirror of its own, so they catch the light one by one.
    float tilt = SCALE_TILT * (paint.a - FLAT_MIRROR) * smoothstep(0.75, 0.85, paint.a);
    vec3 platelet = normalize(side * normalize(surface.platelet) + tilt * vec3(0.4, 1.0, 0.3));
    Sheen sheen = sheen_of(surface.point, normal, platelet, light, clamp(surface.fin.y, 0.0, 1.0));
#endif
#ifdef MATERIALS
    vec3 own = material_color(surface.tint, surface.mapping, place, dFdx(surface.skin_place), dFdy(surface.skin_place));
    float silver = SILVER_SHARE * smoothstep(SILVER_FROM, SILVER_TO, min(own.r, min(own.g, own.b)));
    paint = is_set(surface.tint) ? vec4(own, silver) : paint;
#endif
    color = vec4(seen_through(paint, sheen, false_color), 1.0);
#if !defined(EMBEDDED) && defined(SAMPLES) && SAMPLES > 1
    color.a = wears_skin() ? opacity() : 1.0; // which becomes the share of samples that are covered
#endif
#ifdef EMBEDDED
    color.rgb = env.is_linear != 0u ? color.rgb : to_srgb(color.rgb);
#endif
}
