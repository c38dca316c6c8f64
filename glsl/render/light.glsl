// The light under water, in linear RGB.

const vec3 SUN = normalize(vec3(0.28, 1.0, 0.12)); // toward it, after refraction
const vec3 SUNLIGHT = vec3(2.3, 2.8, 2.9);
const vec3 ABSORPTION = vec3(0.34, 0.033, 0.011); // per meter
const float SCATTERING = 0.05;                    // per meter

// What an eye sees along a direction if nothing is in the way.
vec3 water_glow(vec3 direction) {
    const vec3 ABYSS = vec3(0.0005, 0.006, 0.028);
    const vec3 MIDWATER = vec3(0.004, 0.075, 0.20);
    const vec3 SHALLOWS = vec3(0.05, 0.50, 0.72);
    float height = direction.y;
    vec3 glow = mix(ABYSS, MIDWATER, smoothstep(-0.75, 0.2, height));
    float above = smoothstep(-0.15, 1.0, height);
    float sunward = max(dot(direction, SUN), 0.0);
    sunward *= sunward;
    sunward *= sunward;
    return mix(glow, SHALLOWS, above) + vec3(0.7, 1.1, 1.1) * sunward * sunward;
}

// Compresses highlights, and encodes for an sRGB screen.
vec3 to_display(vec3 light) {
    vec3 mapped = 1.0 - exp(-1.25 * light);
    return mix(12.92 * mapped, 1.055 * pow(mapped, vec3(1.0 / 2.4)) - 0.055, greaterThan(mapped, vec3(0.0031308)));
}
