#include "layout.h"

layout(std140, binding = 1) uniform ViewBlock { View view; };

vec4 to_clip(vec3 orbits) {
    return mat4(view.clip_from_orbit[0], view.clip_from_orbit[1], view.clip_from_orbit[2],
                view.clip_from_orbit[3]) * vec4(orbits, 1.0);
}
