#version 430 core
// Each instance is one mark: a line between two points of the world, or a box beside one point.
#include "../frame.glsl"

layout(location = 0) in ivec3 anchor; // units
layout(location = 1) in vec3 from;    // from the anchor
layout(location = 2) in vec4 to;      // the same, and the width; or a box's corners, in font pixels
layout(location = 3) in vec4 paint;   // sRGB
layout(location = 4) in uint is_box;
layout(location = 1) uniform float font_pixel;

out vec4 tint;

// `point`, moved along the line to `other` until it is before the camera.
vec4 clipped(vec4 point, vec4 other) {
    float behind = -(point.z + point.w);
    return behind > 0.0 ? mix(point, other, min(1.001 * behind / (behind + other.z + other.w), 1.0)) : point;
}

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 half_size = 0.5 * vec2(env.width, env.height);
    vec4 start = to_clip(from_eye(anchor) + from);
    vec4 end = is_box != 0u ? start : to_clip(from_eye(anchor) + to.xyz);
    tint = paint;
    if (start.z < -start.w && end.z < -end.w) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }
    vec4 a = clipped(start, end);
    vec4 b = clipped(end, start);
    vec2 along = (b.xy / b.w - a.xy / a.w) * half_size;
    vec2 pixel = a.xy / a.w * half_size;
    if (is_box != 0u) {
        pixel = round(pixel) + mix(to.xy, to.zw, corner) * vec2(font_pixel, -font_pixel);
    } else {
        vec2 across = vec2(-along.y, along.x) / max(length(along), 1e-6);
        pixel += along * corner.x + across * (corner.y - 0.5) * max(0.8 * to.w * font_pixel, 1.0);
    }
    gl_Position = vec4(pixel / half_size, 0.0, 1.0);
}
