#version 430 core
// Places an obstacle's mesh: in the picture, or with CASTS_SHADOW, in the sun's view.
#include "../../model/quaternion.h"
#include "../light.glsl"

layout(std140, binding = 0) uniform RockBlock { Rock rock; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 plant_color; // for ground, the way out from its edge; for stone, to a coarser mesh
layout(location = 7) in vec3 pattern; // a PATTERN_..., and a place in it; or for soil, the shade of its plants
#ifdef MATERIALS
layout(location = 3) in vec2 texcoord;
layout(location = 5) in vec4 tint;
layout(location = 6) in uvec4 mapping;
#else
layout(location = 3) in vec2 sway; // x is in meters
#endif

#define DIRECTION out
#include "rock_surface.glsl"

// Seen edge on, level ground would be a line. So in a side view, what lies beyond a heightmap's edge
// comes down toward the eye, and rises behind until the haze hides it.
const float NEAR_SLOPE = 0.3;
const float FAR_SLOPE = 0.035;

const float MIN_EDGE_PIXELS = 2.0;

void main() {
    surface.own_point = position;
    surface.point = from_eye(rock.center) + rotate(rock.rotation, position);
    surface.plant_color = plant_color;
#ifdef PLANTS
    surface.pattern = pattern;
    float swell = 2.0 * PI_F * 27.0 * env.time / WATER_PERIOD + dot(position, vec3(1.1, 0.7, 0.6)) / env.scale;
    surface.point.xz += sway.x * vec2(sin(swell), 0.5 * sin(2.0 * swell + 1.0));
#else
    surface.plant_shade = pattern.x;
#endif
#ifdef STONE
    // An edge that is too short to see collapses, and its two triangles are not shaded.
    if (length(plant_color) * pixels_per_meter(to_clip(surface.point)) < MIN_EDGE_PIXELS) {
        surface.own_point += plant_color;
        surface.point += rotate(rock.rotation, plant_color);
    }
#endif
#ifdef GROUND
    float behind = dot(rotate(rock.rotation, plant_color).xz, view.forward.xz);
    surface.point.y += view.is_flat != 0u ? behind * (behind < 0.0 ? NEAR_SLOPE : FAR_SLOPE) : 0.0;
#endif
#ifdef MATERIALS
    surface.texcoord = texcoord;
    surface.tint = tint;
    surface.mapping = mapping;
#endif
    surface.own_normal = normal;
#ifdef CASTS_SHADOW
    gl_Position = vec4(2.0 * shadow_place(surface.point) - 1.0, 1.0);
#else
    gl_Position = to_clip(surface.point);
#endif
}
