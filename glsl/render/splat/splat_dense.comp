#version 430 core
// A work group sums a batch of one tile's splats in shared memory, and then adds each cell to the picture once.
#include "splat.glsl"

layout(std430, binding = 5) readonly buffer Batches { SplatBatch batches[]; };

// The window is the tile and a margin. A stroke that reaches farther adds that part straight to the picture.
const int MARGIN = 4;
const int WINDOW_SIDE = SPLAT_TILE + 2 * MARGIN;
const int WINDOW_CELLS = WINDOW_SIDE * WINDOW_SIDE;

shared uint window_lights[4][WINDOW_CELLS];
shared uint window_covers[WINDOW_CELLS];
shared uint window_depths[WINDOW_CELLS];

ivec2 window_corner;

void add_share(ivec2 cell, Share share) {
    ivec2 at = cell - window_corner;
    if (all(lessThan(uvec2(at), uvec2(WINDOW_SIDE)))) {
        int i = at.y * WINDOW_SIDE + at.x;
        atomicAdd(window_lights[0][i], share.light.r);
        atomicAdd(window_lights[1][i], share.light.g);
        atomicAdd(window_lights[2][i], share.light.b);
        atomicAdd(window_lights[3][i], share.light.a);
        atomicAdd(window_covers[i], share.cover);
        if (env.keeps_depths != 0u) {
            atomicMax(window_depths[i], share.nearness);
        }
    } else {
        add_to_picture(cell, share);
    }
}

// An invocation clears the same cells that it flushes, so no barrier is needed between the two.
void clear_window() {
    for (int i = int(gl_LocalInvocationIndex); i < WINDOW_CELLS; i += GROUP_SIZE) {
        window_lights[0][i] = window_lights[1][i] = window_lights[2][i] = window_lights[3][i] = 0u;
        window_covers[i] = window_depths[i] = 0u;
    }
}

// Every share has some cover, and none lies outside the picture.
void flush_window() {
    for (int i = int(gl_LocalInvocationIndex); i < WINDOW_CELLS; i += GROUP_SIZE) {
        if (window_covers[i] != 0u) {
            uvec4 light = uvec4(window_lights[0][i], window_lights[1][i], window_lights[2][i], window_lights[3][i]);
            add_to_picture(window_corner + ivec2(i % WINDOW_SIDE, i / WINDOW_SIDE), Share(light, window_covers[i], window_depths[i]));
        }
    }
}

void main() {
    for (uint number = gl_WorkGroupID.x; number < commands[species_draw.number].batch_count; number += gl_NumWorkGroups.x) {
        SplatBatch batch = batches[species_draw.first_batch + number];
        window_corner = first_cell_of(batch.tile) - MARGIN;
        clear_window();
        memoryBarrierShared();
        barrier();
        for (uint i = batch.first + gl_LocalInvocationIndex; i < batch.end; i += uint(GROUP_SIZE)) {
            stroke(splat_of(splats[i], batch.tile_splats));
        }
        memoryBarrierShared();
        barrier();
        flush_window();
    }
}
