#version 430 core
// Lists the draws of an obstacle's plants, except those that are out of view or wholly behind what has been
// drawn so far. The list starts out cleared. A few invocations share each plant's pixels, and any that sees
// the plant writes the same draw.
#include "../../dispatch.glsl"
#include "../../model/quaternion.h"
#include "../frame.glsl"

#if SAMPLES > 1
layout(binding = UNIT_DEPTH) uniform sampler2DMS depths;
#else
layout(binding = UNIT_DEPTH) uniform sampler2D depths;
#endif
layout(std140, binding = 0) uniform RockBlock { Rock rock; };
layout(std430, binding = 0) readonly buffer Bounds { vec4 bounds[]; }; // a center, and a radius
layout(std430, binding = 1) readonly buffer Draws { DrawArgs draws[]; };
layout(std430, binding = 2) writeonly buffer VisibleDraws { DrawArgs visible_draws[]; };

const int MAX_TESTED_PIXELS = 4096; // a larger plant is quicker to draw than to test
const float DEPTH_SLACK = 1e-6;     // for rounding

bool may_show(vec3 center, float radius, int lane) {
    // The ball lies between two squares that face the eye.
    vec4 front = to_clip(center - radius * view.forward);
    vec4 back = to_clip(center + radius * view.forward);
    if (front.z <= -front.w) {
        return back.z > -back.w;
    }
    vec2 reach = radius / vec2(view.half_width, view.half_height);
    vec2 size = vec2(env.width, env.height);
    vec2 low = 0.5 + 0.5 * min((front.xy - reach) / front.w, (back.xy - reach) / back.w);
    vec2 high = 0.5 + 0.5 * max((front.xy + reach) / front.w, (back.xy + reach) / back.w);
    ivec2 first = ivec2(clamp(low, 0.0, 1.0) * size);
    ivec2 sides = ivec2(ceil(clamp(high, 0.0, 1.0) * size)) - first;
    float nearest = 0.5 + 0.5 * front.z / front.w - DEPTH_SLACK;
    bool shows = sides.x * sides.y > MAX_TESTED_PIXELS;
    for (int i = lane; i < sides.x * sides.y && !shows; i += int(CULL_LANES)) {
        for (int number = 0; number < SAMPLES; number++) {
            shows = shows || texelFetch(depths, first + ivec2(i % sides.x, i / sides.x), number).r >= nearest;
        }
    }
    return shows;
}

void main() {
    if (is_past_end()) {
        return;
    }
    uint plant = item() / CULL_LANES;
    vec3 center = from_eye(rock.center) + rotate(rock.rotation, bounds[plant].xyz);
    if (env.culls == 0u || may_show(center, bounds[plant].w, int(item() % CULL_LANES))) {
        visible_draws[plant] = draws[plant];
    }
}
