#version 430 core
// Flat, colored triangles over the picture.
layout(location = 0) in vec2 corner; // from the top left, in the font's pixels
layout(location = 1) in vec4 paint;  // sRGB
layout(location = 1) uniform vec2 to_clip;

out vec4 tint;

void main() {
    tint = paint;
    gl_Position = vec4(corner * to_clip + vec2(-1.0, 1.0), 0.0, 1.0);
}
