// The materials of a user's mesh. `tint` and `mapping` are the two halves of a Material.
#include "layout.h"

layout(binding = UNIT_MATERIALS) uniform sampler2DArray material_textures;

bool is_set(vec4 tint) {
    return tint.a > 0.5 / 255.0;
}

// The sampler repeats. The other wraps stay half a texel from its seam.
vec2 wrapped(vec2 place, uvec2 wraps) {
    vec2 margin = 0.5 / vec2(textureSize(material_textures, 0).xy);
    vec2 within = mix(place, abs(place - 2.0 * round(0.5 * place)), equal(wraps, uvec2(MATERIAL_MIRRORS)));
    return mix(clamp(within, margin, 1.0 - margin), place, equal(wraps, uvec2(MATERIAL_REPEATS)));
}

// In sRGB. Discards the fragment where the material has a hole.
vec3 material_color(vec4 tint, uvec4 mapping, vec2 place, vec2 per_x, vec2 per_y) {
    vec4 texel = textureGrad(material_textures, vec3(wrapped(place, mapping.yz), float(mapping.x) - 1.0), per_x, per_y);
    texel = mapping.x > 0u ? texel : vec4(1.0);
    if (255.0 * texel.a < float(mapping.w) - 0.5) {
        discard;
    }
    return tint.rgb * texel.rgb;
}
