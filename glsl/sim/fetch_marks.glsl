#include "../model/marks.h"

layout(binding = 6) uniform usamplerBuffer marks;

uvec4 marks_at(uint quad) {
    return texelFetch(marks, int(quad));
}
