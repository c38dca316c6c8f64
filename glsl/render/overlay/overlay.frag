#version 430 core
in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(tint.rgb * tint.a, tint.a);
}
