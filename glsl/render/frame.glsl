// The uniform blocks that all passes of a frame share, and the projection into the picture.
#include "layout.h"

layout(std140, binding = 1) uniform ViewBlock { View view; };
layout(std140, binding = 2) uniform EnvironmentBlock { Environment env; };

// A fin's or a sea fan's alpha then becomes the share of samples that it covers.
#if !defined(EMBEDDED) && defined(SAMPLES) && SAMPLES > 1
#define ALPHA_TO_COVERAGE
#endif

const float FLAT_DEPTH = 3e5; // how far a side view sees, in multiples of the near distance
const float FAR_DEPTH = 0.999999; // in clip space, of what is infinitely far

// Whole units are subtracted first, so nothing coarsens far from the origin. Halved, they fit an int.
vec3 from_eye(ivec3 position) {
    return vec3((position >> 1) - (view.anchor >> 1)) * (2.0 * env.unit) - view.eye;
}

#ifdef EMBEDDED
vec4 in_eye_space(vec3 point) {
    return vec4(dot(point, view.right), dot(point, view.up), -dot(point, view.forward), 1.0);
}

vec4 to_clip(vec3 point) {
    return in_eye_space(point) * mat4(env.projection[0], env.projection[1], env.projection[2], env.projection[3]);
}
#else
// In perspective the far plane is at infinity: Lengyel, "Projection Matrix Tricks", 2007.
vec4 to_clip(vec3 point) {
    vec2 across = vec2(dot(point, view.right) / view.half_width, dot(point, view.up) / view.half_height);
    float ahead = dot(point, view.forward);
    return view.is_flat != 0u ? vec4(across, 2.0 * ahead / (FLAT_DEPTH * view.near) - 1.0, 1.0)
                              : vec4(across + vec2(view.shift_x, view.shift_y) * ahead, FAR_DEPTH * ahead - 2.0 * view.near, ahead);
}

// How far ahead a value of the depth buffer is.
float distance_ahead(float depth) {
    return view.near * (view.is_flat != 0u ? FLAT_DEPTH * depth : 2.0 / max(FAR_DEPTH - (2.0 * depth - 1.0), 1e-9));
}
#endif

float pixels_per_meter(vec4 clip) {
    return 0.5 * env.height / (view.half_height * max(clip.w, view.is_flat != 0u ? 0.0 : view.near));
}

// A side view takes its backdrop from a mild perspective, or it would be one flat color.
vec3 ray_through(vec2 clip) {
    clip -= vec2(view.shift_x, view.shift_y);
    float spread = view.is_flat != 0u ? 0.3 / view.half_height : 1.0;
    return normalize(view.forward + spread * (clip.x * view.half_width * view.right +
                                              clip.y * view.half_height * view.up));
}

vec3 gaze_at(vec3 point) {
    return view.is_flat != 0u ? view.forward : normalize(point);
}

float range_of(vec3 point) {
    return view.is_flat != 0u ? max(dot(point, view.forward), 0.0) : length(point);
}

// Rotates v by the quaternion q.
vec3 turned(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// Two axes across the sun's rays, and one toward the sun.
mat3 sun_axes() {
    return mat3(view.across_sun, view.along_sun, env.sun);
}
