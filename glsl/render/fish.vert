#version 430 core
// Bends, turns and places one fish an instance, straight from the simulation's buffers. They are
// read as textures because OpenGL 4.3 promises a vertex shader no storage blocks.
#include "../sim/orient.h"
#include "light.glsl"
#include "view.glsl"

layout(std140, binding = 0) uniform SpeciesBlock { Species species; };
layout(std140, binding = 2) uniform FocusBlock { Focus focus; };
layout(binding = 0) uniform usamplerBuffer motions;
layout(binding = 1) uniform samplerBuffer bodies;

layout(location = 0) in vec3 rest_position; // in lengths, with the nose at z = 0.5
layout(location = 1) in vec3 rest_normal;
layout(location = 2) in vec2 skin_place;
layout(location = 3) in uint slot;

out Surface {
    vec3 from_eye; // m
    vec3 normal;
    vec2 skin_place;
    float daylight; // the share that the rest of the school lets through
} surface;

const float TAIL_SWEEP = 0.085;  // lengths, each way
const float WAVES_ON_BODY = 0.9;
const float MOST_CURVE = 1.2;    // radians a length
const float CLEAR_DISTANCE = 6.0; // m: from farther off, the water is drawn clearer than it is

// How far the spine lies to the left at `z`, and its slope there.
vec2 spine(float z, float phase, float curve) {
    float along = 0.5 - z;
    float sweep = TAIL_SWEEP * (0.2 - 0.8 * along + 1.6 * along * along);
    float sweep_slope = TAIL_SWEEP * (3.2 * along - 0.8);
    float angle = 2.0 * PI_F * (WAVES_ON_BODY * along - phase);
    float wave_slope = sweep_slope * sin(angle) + sweep * 2.0 * PI_F * WAVES_ON_BODY * cos(angle);
    return vec2(sweep * sin(angle) + 0.5 * curve * z * z, curve * z - wave_slope);
}

// A fish deep in the school, and far from its sunny side, is in the others' shadow.
float daylight_at(vec3 from_focus, uint neighbors) {
    float depth = smoothstep(-0.9, 0.7, -dot(from_focus, SUN) / focus.radius);
    float enclosed = 1.0 - exp(-float(neighbors) / 40.0);
    return 1.0 - enclosed * mix(0.15, 0.95, depth);
}

void main() {
    uvec4 place = texelFetch(motions, 2 * int(slot));
    uvec4 course = texelFetch(motions, 2 * int(slot) + 1);
    vec4 orientation = texelFetch(bodies, 2 * int(slot));
    vec4 spin_and_phase = texelFetch(bodies, 2 * int(slot) + 1);
    vec3 velocity = uintBitsToFloat(course.xyz);
    vec3 spin = radians(spin_and_phase.xyz);
    float speed = length(velocity);
    Traits traits = traits_of(species.tank.seed, place.w, species.build.variation);
    float fish_length = species.build.fish_length * traits.size;

    // Velocity and spin are those of the step just taken, so they lead back to the state before.
    float lag = view.lag * species.tank.time_step;
    vec3 center = vec3((ivec3(place.xyz) >> 1) - (focus.center >> 1)) * 2.0 * view.unit - velocity * lag;
    orientation = compose(normalize(vec4(-0.5 * lag * spin, 1.0)), orientation);
    float phase = spin_and_phase.w - view.lag * beats_per_step(species.tank, species.build, traits, speed);

    float yaw_rate = rotate_back(orientation, spin).y;
    float curve = clamp(yaw_rate * fish_length / max(speed, 1e-6), -MOST_CURVE, MOST_CURVE);
    vec2 bend = spine(rest_position.z, phase, curve);
    vec3 bent_normal = rest_normal - vec3(0.0, 0.0, bend.y * rest_normal.x);
    vec3 position = center + rotate(orientation, rest_position + vec3(bend.x, 0.0, 0.0)) * fish_length;

    float orbit = focus.radius * view.orbit_per_radius;
    surface.from_eye = (position / orbit - view.eye) * min(orbit, CLEAR_DISTANCE);
    surface.normal = rotate(orientation, bent_normal);
    surface.skin_place = skin_place;
    surface.daylight = daylight_at(center, course.w & TALLY_NEIGHBORS);
    gl_Position = to_clip(position / orbit);
}
