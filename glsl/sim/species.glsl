// The passes over fish are dispatched once for each species, over its slots, so that its
// constants are the same for every invocation.
#include "../dispatch.glsl"
#include "layout.h"

layout(std140, binding = 0) uniform SpeciesBlock { Species species; };
layout(location = 1) uniform uint step_number;
