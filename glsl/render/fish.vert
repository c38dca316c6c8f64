#version 430 core
// Bends, turns and places one fish an instance.
#include "fish.glsl"
#include "skin.glsl"
#include "spine.h"

#define DIRECTION out
#include "fish_surface.glsl"

layout(location = 0) in vec3 fine_position; // in lengths, with the nose at z = 0.5
layout(location = 1) in vec3 rest_normal;
layout(location = 2) in vec3 coarse_position; // on the mesh of the LOD below
layout(location = 3) in vec2 skin_place;
layout(location = 4) in uint entry; // its slot above its LOD
layout(location = 7) in vec4 fin; // the number of its ray, how thin it is, and how far it rows out and up
#ifdef MATERIALS
layout(location = 5) in vec4 tint;
layout(location = 6) in uvec4 mapping;
#endif

const float MAX_CURVE = 1.3; // radians a length
const float MORPH_RANGE = 0.5; // of an LOD's least size: over this much, it grows its detail

void main() {
    FishInstance fish = load_instance(entry >> 3);
    Pose pose = pose_of(entry >> 3, fish);
    float pixels = apparent_size(fish);
    float grown = pixels / species_draw.min_pixels[entry & 3u] - 1.0;
    float detail = clamp(grown / MORPH_RANGE, 0.0, 1.0);
    vec3 rest = mix(coarse_position, fine_position, detail);

    float speed = length(fish.velocity);
    float effort = speed / max(species_draw.swim.cruise_speed, 1e-3 * fish.size);
    float curve = clamp(pose.yaw_rate * fish.size / max(speed, 1e-6), -MAX_CURVE, MAX_CURVE);
    Stroke stroke = Stroke(pose.beat, sweep_at(species_draw.sweep, effort), species_draw.waves, species_draw.stiffness, curve);
    Bent bent = bend(stroke, row(stroke, rest, fin.z, fin.w), rest_normal);

    vec3 point = fish.center + turned(pose.orientation, bent.position) * fish.size;
    vec3 normal = turned(pose.orientation, normalize(bent.normal));
    Lighting light = with_jitter(lighting_at(point, clear_of_rocks(point)), fish.jitter);
    gl_Position = to_clip(point);
    surface.skin_place = skin_place;
#ifdef MATERIALS
    surface.tint = tint;
    surface.mapping = mapping;
#endif
    vec3 marked = with_relief(false_color(fish), point, normal);
#ifdef PLAIN
    vec3 platelet = turned(pose.orientation, platelet_of(bent.normal, pose.lean, largeness_of(pixels)));
    Sheen sheen = sheen_of(point, normal, platelet, light, min(fin.y * detail, 1.0), 0.0);
    surface.matte = sheen.matte;
    surface.shine = sheen.shine;
    surface.veil = wears_skin() ? sheen.veil : marked;
#else
    surface.false_color = marked;
    surface.inner_skin_place = skin_place;
    surface.fin = vec2(fin.x, fin.y * detail);
    surface.point = point;
    surface.normal = bent.normal;
    surface.orientation = pose.orientation;
    surface.lean = pose.lean;
    surface.largeness = largeness_of(pixels);
    surface.sun = light.sun;
    surface.glow = light.glow;
#endif
}
