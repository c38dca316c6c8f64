#version 430 core
// One triangle that covers the picture.
#include "view.glsl"

out vec3 ray;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    ray = view.forward + corner.x * view.right + corner.y * view.up;
    gl_Position = vec4(corner, 1.0, 1.0);
}
