#version 430 core
// Filters one mipmap down from the one before it. See TextureDesc.mipmapper in host/gl/texture.h.
layout(binding = 15) uniform sampler2D source;

in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    color = textureLod(source, place, 0.0);
}
