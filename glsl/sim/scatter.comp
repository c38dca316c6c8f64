#version 430 core
// Gives each fish its slot in bucket order, and leaves there the record that its neighbors read.
// The order within a bucket comes from atomics and differs from run to run. No result does.
#include "grid.h"
#include "neighbors.h"
#include "species.glsl"

layout(location = 1) uniform uint step_number;

layout(std430, binding = 0) readonly buffer Motions { Motion motions[]; };
layout(std430, binding = 1) readonly buffer Ranks { uint ranks[]; };
layout(std430, binding = 2) readonly buffer BucketStarts { uint bucket_starts[]; };
layout(std430, binding = 3) buffer Sampled { uint sampled[]; };
layout(std430, binding = 4) writeonly buffer Sources { uint sources[]; };
layout(std430, binding = 5) writeonly buffer Records { uvec4 records[]; };

void main() {
    if (is_surplus()) {
        return;
    }
    Motion motion = motions[item()];
    uint bucket = bucket_of(species.grid, motion.position);
    uint first = bucket_starts[bucket];
    uint end = bucket_starts[bucket + 1u];
    uint slot = first + ranks[item()];
    if (end - first > SAMPLE_SIZE) {
        // The sample fills the bucket from the front, and the rest from the back.
        bool in_sample = is_sampled(species.tank.seed, motion.id, step_number, end - first);
        uint rank = atomicAdd(sampled[sample_counter(first) + (in_sample ? 0u : 1u)], 1u);
        slot = in_sample ? first + rank : end - 1u - rank;
    }
    sources[slot] = item();
    Record record = record_of(species.senses, motion);
    records[slot] = uvec4(record.position, record.velocity);
}
