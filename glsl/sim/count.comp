#version 430 core
// Counts the fish in each bucket. Each keeps the count that it found, as its place in the bucket.
#include "fetch.glsl"
#include "layer.glsl"

layout(std430, binding = 1) buffer BucketSizes { uint bucket_sizes[]; };
layout(std430, binding = 2) writeonly buffer Ranks { DispatchArgs list_head[DISPATCH_SLOTS]; uint ranks[]; };

void main() {
    if (!is_past_end()) {
        ranks[entry()] = atomicAdd(bucket_sizes[bucket_of(grid, motion_at(item()))], 1u);
    }
}
