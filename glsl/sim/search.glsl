// The neighbor loop, where nearly all of a step's time goes.
#include "grid.h"
#include "neighbors.h"
#include "species.glsl"

#ifndef FOLDS
#define FOLDS true
#endif

layout(binding = 0) uniform usamplerBuffer records;
layout(binding = 1) uniform usamplerBuffer bucket_starts;
layout(std430, binding = 0) readonly buffer Sampled { uint sampled[]; };

// Some drivers end a shader's loops after so many iterations in all, and say nothing.
bool loop_was_cut = false;

uint bucket_start(uint bucket) {
    return texelFetch(bucket_starts, int(bucket)).x;
}

// Walks the rows around a fish, span by span.
//
// Without `sampling`, it takes every candidate as long as the budget lasts. If that caps it, the
// result is of no use, and the caller searches again with `sampling`: one bucket at a time, and
// of an overfull one only its sample. Whether a fish is capped depends on the buckets' sizes
// alone, never on the order within them.
Search search(Swimmer fish, uint slot, bool sampling) {
    Grid grid = species.grid;
    Senses senses = species.senses;
    Eye eye = eye_of(senses, fish);
    ivec3 at = grid_coordinates(grid, fish.position);
    Interval rows = cells_within(grid.y, at.y, grid.y.reach);
    Interval layers = cells_within(grid.z, at.z, grid.z.reach);

    Search found = Search(no_neighbors(), 0u, false);
    uint tested = 0u;
    int layers_walked = 0;
    for (int z = layers.first; z <= layers.last; z++, layers_walked++) {
        for (int y = rows.first; y <= rows.last; y++) {
            Interval row = clip_row(grid, at, y, z);
            for (int x = row.first; x <= row.last;) {
                Span span = span_from(grid, fish.position, ivec3(x, y, z), sampling ? 1 : row.last - x + 1);
                x += span.cells;
                uint first = bucket_start(span.bucket);
                uint size = bucket_start(span.bucket + uint(span.cells)) - first;
                uint taken = size;
                if (sampling && size > SAMPLE_SIZE) {
                    taken = sampled[sample_counter(first)];
                } else if (!sampling && found.candidates + size > grid.budget) {
                    taken = 0u;
                }
                found.capped = found.capped || taken < size;
                found.candidates += taken;

                for (uint i = first; i < first + taken; i++, tested++) {
                    uvec4 record = texelFetch(records, int(i));
                    Glimpse other =
                        glimpse(senses, eye, offset_to(grid, FOLDS, span.viewpoint, ivec3(record.xyz)));
                    if (in_range(senses, other) && i != slot) {
                        found.near = notice(found.near, senses, eye, other, record.w, -1);
                    }
                }
            }
        }
    }
    loop_was_cut = loop_was_cut || tested != found.candidates || layers_walked <= layers.last - layers.first;
    return found;
}
