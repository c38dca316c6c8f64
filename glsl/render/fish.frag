#version 430 core
#include "skin.glsl"
#include "srgb.glsl"
#ifdef MATERIALS
#include "materials.glsl"
#endif

#define DIRECTION in
#include "fish_surface.glsl"

layout(location = 0) out vec4 color;

void main() {
#ifdef PLAIN
    Sheen sheen = Sheen(surface.matte, surface.shine, surface.veil);
    vec2 place = surface.skin_place;
    vec4 paint = texture(skin, place);
#else
    float blur = 1.0 / pixels_per_meter(to_clip(surface.point));
    Lighting light = Lighting(surface.sun * caustic_on(surface.point, blur, normalize(surface.normal)), surface.glow);
    float side = gl_FrontFacing ? 1.0 : -1.0;
    Sheen sheen = sheen_of(surface.point, side * normalize(surface.normal), side * normalize(surface.platelet),
                           light);
    vec2 place = surface.inner_skin_place;
    vec4 paint = textureGrad(skin, place, dFdx(surface.skin_place), dFdy(surface.skin_place));
#endif
#ifdef MATERIALS
    vec3 own = material_color(surface.tint, surface.mapping, place, dFdx(surface.skin_place), dFdy(surface.skin_place));
    float silver = SILVER_SHARE * smoothstep(SILVER_FROM, SILVER_TO, min(own.r, min(own.g, own.b)));
    paint = is_set(surface.tint) ? vec4(own, silver) : paint;
#endif
    color = vec4(seen_through(paint, sheen, surface.false_color), 1.0);
#ifdef EMBEDDED
    color.rgb = env.is_linear != 0u ? color.rgb : to_srgb(color.rgb);
#endif
}
