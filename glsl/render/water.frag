#version 430 core
// The water behind the fish: its glow, and shafts of light that fan out from the sun.
#include "light.glsl"
#include "view.glsl"

in vec3 ray;
layout(location = 0) out vec4 color;

// Depends only on the angle around the sun, so each shaft points at it.
float shafts(vec3 direction) {
    vec3 around = direction - SUN * dot(direction, SUN);
    vec2 at = around.xz * inversesqrt(dot(around, around) + 1e-3);
    float broad = sin(9.0 * at.x + 0.23 * view.time) * sin(11.0 * at.y - 0.17 * view.time + 1.0);
    float fine = sin(37.0 * at.x + 23.0 * at.y + 2.0 * broad + 0.5 * view.time) *
                 sin(19.0 * at.x - 31.0 * at.y - 0.31 * view.time);
    return 0.6 * broad + 0.4 * fine;
}

void main() {
    vec3 direction = normalize(ray);
    float strength = 0.38 * smoothstep(-0.3, 0.5, direction.y);
    vec3 light = water_glow(direction) * (1.0 + strength * shafts(direction));
    // A fraction of a level of noise hides the bands in so smooth a gradient.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    color = vec4(to_display(light) + dither / 255.0, 1.0);
}
