layout(std430, binding = 0) readonly buffer Ids { uint ids[]; };

#define id_at(place) ids[place]
#include "../find_id.glsl"
