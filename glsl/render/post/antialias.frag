#version 430 core
// Blurs along each edge to hide its steps. It is a reduced form of Lottes, "FXAA", 2009.
#include "../frame.glsl"

layout(binding = UNIT_COLOR) uniform sampler2D picture;

layout(location = 0) out vec4 color;

const float FAINT_EDGE = 0.03;
const float MAX_REACH = 1.3; // pixels

vec4 near(vec2 pixels) {
    return textureLod(picture, (gl_FragCoord.xy + pixels) * (1.0 / vec2(env.width, env.height)), 0.0);
}

void main() {
    // Each of a quad's four pixels looks at its outer corner, and the derivatives of that find the edge.
    float corner = dot(near(mod(floor(gl_FragCoord.xy), 2.0) - 0.5).rgb, vec3(0.35, 0.5, 0.15));
    vec2 along = vec2(-dFdy(corner), dFdx(corner));
    along *= 0.4 / (min(abs(along.x), abs(along.y)) + FAINT_EDGE);
    along /= max(max(abs(along.x), abs(along.y)) / MAX_REACH, 1.0);
    color = 0.5 * (near(along) + near(-along));
}
