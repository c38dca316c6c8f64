#version 430 core
// Lists the splats, tile by tile.
#include "../../dispatch.glsl"
#include "../layout.h"

layout(std430, binding = 0) readonly buffer FishTiles { uint fish_tiles[]; };
layout(std430, binding = 1) buffer Tiles { uint next_places[]; };
layout(std430, binding = 2) writeonly buffer Splats { uint splats[]; };

void main() {
    uint tile = is_past_end() ? NO_TILE : fish_tiles[item()];
    if (tile != NO_TILE) {
        splats[atomicAdd(next_places[tile], 1u)] = item();
    }
}
