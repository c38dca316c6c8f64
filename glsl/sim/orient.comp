#version 430 core
// Turns each body after its new velocity, and brings it to the fish's new slot.
#include "orient.h"
#include "species.glsl"

layout(std430, binding = 0) readonly buffer Sources { uint sources[]; };
layout(std430, binding = 1) readonly buffer NextMotions { Motion next_motions[]; };
layout(std430, binding = 2) readonly buffer Bodies { Body bodies[]; };
layout(std430, binding = 3) writeonly buffer NextBodies { Body next_bodies[]; };

void main() {
    if (!is_surplus()) {
        next_bodies[item()] = orient(species, bodies[sources[item()]], next_motions[item()]);
    }
}
