#version 430 core
// Leaves the number of neighbors in a position's w, and of candidates in a velocity's.
#include "textbook.glsl"

#ifdef FETCHES_TEXELS
layout(binding = 0) uniform samplerBuffer positions;
layout(binding = 1) uniform samplerBuffer velocities;
layout(binding = 2) uniform usamplerBuffer cell_starts;
#define position_at(i) texelFetch(positions, int(i)).xyz
#define velocity_at(i) texelFetch(velocities, int(i)).xyz
#define cell_start(i) texelFetch(cell_starts, i).x
#else
layout(std430, binding = 0) readonly buffer Positions { vec4 positions[]; };
layout(std430, binding = 1) readonly buffer Velocities { vec4 velocities[]; };
layout(std430, binding = 2) readonly buffer CellStarts { uint cell_starts[]; };
#define position_at(i) positions[i].xyz
#define velocity_at(i) velocities[i].xyz
#define cell_start(i) cell_starts[i]
#endif

layout(std430, binding = 4) writeonly buffer NextPositions { vec4 next_positions[]; };
layout(std430, binding = 5) writeonly buffer NextVelocities { vec4 next_velocities[]; };

void main() {
    if (is_past_end()) {
        return;
    }
    vec3 position = position_at(item());
    vec3 velocity = velocity_at(item());
    ivec3 home = cell_of(position);
    vec3 push = vec3(0.0);
    vec4 heading = vec4(0.0); // the sum, and of how many
    vec4 center = vec4(0.0);
    uint candidates = 0u;
    for (int around = 0; around < 27; around++) {
        ivec3 cell = home + ivec3(around % 3, around / 3 % 3, around / 9) - 1;
        ivec3 image = ivec3(greaterThanEqual(cell, ivec3(book.cells))) - ivec3(lessThan(cell, ivec3(0)));
        vec3 viewpoint = position - vec3(image) * book.side;
        int index = index_of(cell - image * book.cells);
        uint first = cell_start(index);
        uint end = cell_start(index + 1);
        candidates += end - first;
        for (uint i = first; i < end; i++) {
            vec3 offset = position_at(i) - viewpoint;
            float square = dot(offset, offset);
            if (i != item() && square < book.cohesion_radius * book.cohesion_radius) {
                center += vec4(offset, 1.0);
                if (square < book.alignment_radius * book.alignment_radius) {
                    heading += vec4(velocity_at(i), 1.0);
                }
                push -= offset * max(inversesqrt(square + 1e-12) - 1.0 / book.separation_radius, 0.0);
            }
        }
    }
    vec3 force = book.separation * push + book.cohesion * center.xyz / max(center.w, 1.0) +
                 book.alignment * (heading.xyz - velocity * heading.w) / max(heading.w, 1.0);
    velocity += force * book.time_step;
    float speed = max(length(velocity), 1e-9);
    velocity *= clamp(speed, book.min_speed, book.max_speed) / speed;
    next_positions[item()] = vec4(mod(position + velocity * book.time_step, book.side), center.w);
    next_velocities[item()] = vec4(velocity, candidates);
}
