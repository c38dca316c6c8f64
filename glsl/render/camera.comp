#version 430 core
// Places the camera for one frame.
#include "layout.h"

layout(local_size_x = 1) in;

layout(std140, binding = 0) uniform ShotBlock { Shot shot; };
layout(std140, binding = 2) uniform EnvironmentBlock { Environment env; };
layout(location = 1) uniform float time_step;

layout(std430, binding = 0) readonly buffer TrackingBlock { Tracking tracking; };
layout(std430, binding = 1) writeonly buffer Placed { View placed; };

const float CHASE_LENGTHS = 2.2;
const float CHASE_ASIDE = 0.7;  // radians
const float CHASE_LIFT = 0.3;   // radians
const float MAX_PITCH = 1.55;  // radians
const float NEAR_SHARE = 0.01;  // of the range
const float SURFACE_RADII = 1.6; // above the focus, for a surface that rides with it

// From what is looked at to the eye.
vec3 backward(float azimuth, float elevation) {
    elevation = clamp(elevation, -MAX_PITCH, MAX_PITCH);
    return vec3(sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation));
}

vec3 meters_between(ivec3 from, ivec3 to) {
    return vec3((to >> 1) - (from >> 1)) * (2.0 * env.unit);
}

// Both ends are from the anchor.
struct Aim {
    vec3 eye, target;
};

Aim behind_subject(vec3 heading) {
    vec3 subject = -(tracking.subject.velocity + shot.subject_drift) * (env.lag * time_step);
    float azimuth = atan(-heading.x, 1e-9 - heading.z) + shot.azimuth;
    float elevation = shot.elevation - atan(heading.y, length(heading.xz) + 0.2);
    if (shot.mode == SHOT_FISH) {
        return Aim(subject, subject - backward(azimuth, elevation) * shot.subject_length);
    }
    float range = CHASE_LENGTHS * shot.subject_length / shot.zoom;
    return Aim(subject + backward(azimuth + CHASE_ASIDE, elevation + CHASE_LIFT) * range, subject);
}

// At zoom 1 the focus just fits the narrower side of the picture.
float fitted_range(float radius) {
    return shot.range > 0.0 ? shot.range : radius / sin(atan(min(shot.slope_x, shot.slope_y)));
}

float flat_half_height(float radius) {
    float aspect = shot.slope_x / shot.slope_y;
    vec2 fitted = shot.tank_height > 0.0 ? vec2(shot.tank_width, shot.tank_height) : vec2(1.2 * radius);
    return max(fitted.y, fitted.x / aspect) / shot.zoom;
}

Aim aim_at(vec3 target, vec3 origin, float radius) {
    vec3 back = backward(shot.azimuth, shot.elevation);
    if (shot.mode == SHOT_PATH) {
        return Aim(origin + shot.position, target);
    }
    if (shot.mode == SHOT_FREE) {
        return Aim(origin + shot.position, origin + shot.position - back * radius);
    }
    float range = shot.mode == SHOT_SIDE ? 1.5 * radius + shot.range : fitted_range(radius) / shot.zoom;
    return Aim(target + back * range, target);
}

void main() {
    Focus focus = tracking.now;
    bool rides_a_fish = shot.mode == SHOT_CHASE || shot.mode == SHOT_FISH;
    View view;
    view.anchor = rides_a_fish ? tracking.subject.position : focus.center;
    vec3 origin = meters_between(view.anchor, ivec3(0));
    vec3 middle = mix(meters_between(view.anchor, focus.center),
                      meters_between(view.anchor, tracking.before.center), env.lag);
    view.radius = mix(focus.radius, tracking.before.radius, env.lag);
    float surface = shot.surface_rides != 0u ? middle.y + max(shot.surface, SURFACE_RADII * view.radius)
                                             : origin.y + shot.surface;

    // A side view that shows only part of its tank slides after the school.
    vec3 followed = mix(middle, origin, shot.tank_height > 0.0 ? min(1.0 / shot.zoom, 1.0) : 0.0);
    Aim aim = rides_a_fish ? behind_subject(mix(focus.heading, tracking.before.heading, env.lag))
                           : aim_at(shot.looks_at != 0u ? origin + shot.look_at : followed, origin, view.radius);
    if (shot.mode == SHOT_ORBIT) {
        aim.eye.y = min(max(aim.eye.y, origin.y + shot.lowest), max(surface - 0.5 * env.scale, aim.target.y));
    }
    float range = distance(aim.eye, aim.target);
    view.forward = range > 0.0 ? (aim.target - aim.eye) / range : vec3(0.0, 0.0, -1.0);
    view.right = normalize(vec3(1e-7 - view.forward.z, 0.0, view.forward.x));
    view.up = cross(view.right, view.forward);
    view.is_flat = uint(shot.mode == SHOT_SIDE);
    view.half_height = shot.mode == SHOT_SIDE ? flat_half_height(view.radius) : shot.slope_y;
    view.half_width = view.half_height * shot.slope_x / shot.slope_y;

    if (shot.mode == SHOT_GIVEN) {
        aim.eye = origin + shot.position;
        range = 0.0;
        view.right = shot.right;
        view.up = shot.up;
        view.forward = shot.look_at;
        view.is_flat = shot.is_flat;
        view.half_width = shot.slope_x;
    }

    float pan = shot.mode == SHOT_SIDE ? view.half_height / shot.slope_y : range;
    view.eye = aim.eye + (view.right * shot.pan_x + view.up * shot.pan_y) * pan;
    view.place = view.eye - origin;
    view.focus = middle - view.eye;
    view.surface = surface == view.eye.y ? 1e-3 * env.scale : surface - view.eye.y; // 0 would draw no water
    view.near = max(NEAR_SHARE * range, shot.min_near);
    view.hidden = uint(shot.mode == SHOT_FISH);
    view.clearing = shot.mode == SHOT_CHASE ? 0.85 * range : 0.0;
    placed = view;
}
