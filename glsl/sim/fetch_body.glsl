#include "../model/layout.h"

layout(binding = 5) uniform samplerBuffer bodies;

Body body_at(uint slot) {
    vec4 spin_and_phase = texelFetch(bodies, 2 * int(slot) + 1);
    return Body(texelFetch(bodies, 2 * int(slot)), spin_and_phase.xyz, spin_and_phase.w);
}
