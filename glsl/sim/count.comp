#version 430 core
// The first pass of the counting sort, as in Hoetzlein, "Fast fixed-radius nearest neighbors: interactive
// million-particle fluids" (2014). It counts the fish in each bucket. The count that a fish finds there is
// its rank within the bucket.
#include "fetch.glsl"
#include "layer.glsl"

layout(std430, binding = 1) buffer BucketSizes { uint bucket_sizes[]; };
layout(std430, binding = 2) writeonly buffer Ranks { DispatchArgs list_head[DISPATCH_SLOTS]; uint ranks[]; };

void main() {
    if (!is_past_end()) {
        ranks[entry()] = atomicAdd(bucket_sizes[bucket_of(grid, motion_at(item()))], 1u);
    }
}
