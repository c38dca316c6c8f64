// What the counting sort has left, through buffer textures or storage blocks.
#include "kinds.h"

#ifndef LOOP
#define LOOP LOOP_FLAT
#define FETCH FETCH_TEXTURE
#endif

#if FETCH == FETCH_TEXTURE

layout(binding = 0) uniform usamplerBuffer records;
layout(binding = 1) uniform usamplerBuffer buckets;
layout(binding = 4) uniform usamplerBuffer roughs;
#define record_at(slot) texelFetch(records, int(slot))
#define bucket_word(index) texelFetch(buckets, int(index)).x
#define four_roughs(quad) texelFetch(roughs, int(quad))

#else

layout(std430, binding = 0) readonly buffer Records { uvec4 records[]; };
layout(std430, binding = 3) readonly buffer Buckets { uint buckets[]; };
layout(std430, binding = 4) readonly buffer Roughs { uvec4 roughs[]; };
#define record_at(slot) records[slot]
#define bucket_word(index) buckets[index]
#define four_roughs(quad) roughs[quad]

#endif
