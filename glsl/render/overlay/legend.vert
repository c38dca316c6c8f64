#version 430 core
// Each instance is one flat box over the picture.
layout(location = 2) in vec4 box;        // two corners, in font pixels from the top left
layout(location = 3) in vec4 left_paint; // sRGB
layout(location = 5) in vec4 right_paint;
layout(location = 1) uniform vec2 to_clip;

out vec4 tint;

void main() {
    bvec2 is_far = bvec2(gl_VertexID & 1, gl_VertexID >> 1);
    tint = is_far.x ? right_paint : left_paint;
    gl_Position = vec4(mix(box.xy, box.zw, is_far) * to_clip + vec2(-1.0, 1.0), 0.0, 1.0);
}
