#version 430 core
in Speck {
    vec2 across;
    flat vec4 light;
} speck;

layout(location = 0) out vec4 color;

void main() {
    color = speck.light * (1.0 - smoothstep(0.1, 1.0, dot(speck.across, speck.across)));
}
