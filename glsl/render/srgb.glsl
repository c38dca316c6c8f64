// Within half a level of the sRGB curve, from roots alone.
vec3 to_srgb(vec3 linear) {
    vec3 root = sqrt(linear);
    return min(12.92 * linear, max(vec3(0.04045), 0.81648 * root + 0.31288 * sqrt(root) - 0.04963 * linear - 0.08011));
}
