#version 430 core
// Spreads the glare along one axis: a tight halo within a wide one.
#include "../layout.h"

layout(binding = UNIT_BLOOM) uniform sampler2D glare;
layout(location = 1) uniform vec2 axis;

in vec2 clip;
layout(location = 0) out vec4 color;

const int REACH = 24; // texels

float weight_at(int texels) {
    float square = float(texels * texels);
    return exp(-square / 4.0) + 0.3 * exp(-square / 150.0);
}

vec4 tap(float texels) {
    vec2 place = 0.5 + 0.5 * clip + texels * axis / vec2(textureSize(glare, 0));
    return vec4(textureLod(glare, place, 0.0).rgb, 1.0);
}

// One filtered tap between two texels stands for both: Rakos, "Efficient Gaussian Blur with Linear Sampling", 2010.
void main() {
    vec4 sum = weight_at(0) * tap(0.0);
    for (int i = 1; i < REACH; i += 2) {
        float weight = weight_at(i) + weight_at(i + 1);
        float between = float(i) + weight_at(i + 1) / weight;
        sum += weight * (tap(between) + tap(-between));
    }
    color = sum / sum.a;
}
