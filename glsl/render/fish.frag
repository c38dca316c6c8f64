#version 430 core
// Skin: pale parts are mirrors, which flash as the fish banks, and dark parts are matte.
#include "light.glsl"

layout(binding = 2) uniform sampler2D skin;

in Surface {
    vec3 from_eye;
    vec3 normal;
    vec2 skin_place;
    float daylight;
} surface;

layout(location = 0) out vec4 color;

const vec3 AMBIENT = vec3(0.34, 0.54, 0.68);
const float RED_KEPT = 0.3; // of the true absorption: a camera's white balance gives back the rest

void main() {
    vec3 albedo = texture(skin, surface.skin_place).rgb;
    vec3 normal = normalize(surface.normal);
    float range = length(surface.from_eye);
    vec3 direction = surface.from_eye / range;
    vec3 mirrored = reflect(direction, normal);

    float sunlit = max(0.75 * dot(normal, SUN) + 0.25, 0.0);
    vec3 matte = AMBIENT * (0.75 + 0.5 * normal.y) * mix(0.3, 1.0, surface.daylight) +
                 SUNLIGHT * sunlit * surface.daylight;
    // Scales are not flat mirrors: a broad sheen lies around the sharp glint.
    float sunward = 0.5 + 0.5 * dot(mirrored, SUN);
    float glint = 0.5 * pow(sunward, 3.0) + 2.5 * pow(sunward, 18.0);
    vec3 shine = (2.0 * water_glow(mirrored) + SUNLIGHT * glint) * surface.daylight;
    float mirror = 0.55 * smoothstep(0.15, 0.6, albedo.g);
    vec3 light = albedo * mix(matte, shine, mirror);

    vec3 through = exp(-range * (RED_KEPT * ABSORPTION + SCATTERING));
    light = light * through + water_glow(direction) * (1.0 - through.g);
    color = vec4(to_display(light), 1.0);
}
