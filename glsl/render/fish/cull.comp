#version 430 core
// Gives each fish its LOD: none if it is out of view, a splat if it is tiny, else a mesh.
//
// Slot order comes from atomics, and drawing in it would let two fish at one depth swap places
// from one run to the next. So meshes are entered in a visible list in id order, and counted by chunk.
// Splats are counted by the tile that their middle is in.
#include "../../dispatch.glsl"
#include "fish.glsl"
#include "../search_ids.glsl"
#include "../splat/splat_tiles.glsl"

layout(std430, binding = 1) writeonly buffer Visible { uint visible[]; };
layout(std430, binding = 2) buffer Counts { uint counters[]; };
layout(std430, binding = 3) writeonly buffer FishTiles { uint fish_tiles[]; };
layout(std430, binding = 4) buffer Tiles { uint splat_counts[]; };

const float SPLAT_MARGIN = 2.0; // pixels that a splat may spread beyond its fish
const float END_ON_PIXELS = 7.5; // from nose to tail in the picture

#ifdef EMBEDDED
// Gribb and Hartmann, "Fast Extraction of Viewing Frustum Planes from the World-View-Projection Matrix", 2001.
bool is_in_view(FishInstance fish) {
    vec2 margin = 1.0 + 2.0 * SPLAT_MARGIN / vec2(env.width, env.height);
    bool is_inside = true;
    for (int side = 0; side < 4; side++) {
        vec4 plane = (side < 2 ? margin.x : margin.y) * env.projection[3] + (side % 2 == 0 ? 1.0 : -1.0) * env.projection[side / 2];
        is_inside = is_inside && dot(plane, in_eye_space(fish.center)) > -species_draw.reach * fish.size * length(plane.xyz);
    }
    return is_inside;
}
#else
bool is_in_view(FishInstance fish) {
    vec4 clip = to_clip(fish.center);
    float radius = species_draw.reach * fish.size;
    vec2 slope = vec2(view.half_width, view.half_height);
    vec2 steepest = slope * (1.0 + abs(vec2(view.shift_x, view.shift_y)));
    vec2 widening = view.is_flat != 0u ? vec2(1.0) : sqrt(1.0 + steepest * steepest);
    vec2 edge = clip.w * (1.0 + 2.0 * SPLAT_MARGIN / vec2(env.width, env.height));
    return all(lessThan(abs(clip.xy), edge + radius * widening / slope)) &&
           dot(fish.center, view.forward) > -radius;
}
#endif

#ifdef PLAIN
// A slender fish that points nearly along the line of sight has more triangles than pixels.
bool is_end_on(uint slot, FishInstance fish, float pixels) {
    float along = dot(turned(texelFetch(bodies, 2 * int(slot)), vec3(0.0, 0.0, 1.0)), gaze_at(fish.center));
    return pixels < species_draw.max_end_on_pixels && pixels * pixels * (1.0 - along * along) < END_ON_PIXELS * END_ON_PIXELS;
}
#else
#define is_end_on(slot, fish, pixels) false
#endif

uint lod_of(uint slot, FishInstance fish) {
    if ((fish.flags & FLAG_ABSENT) != 0u || (view.hidden != 0u && fish.id == env.subject) ||
        (env.culls != 0u && !is_in_view(fish))) {
        return LOD_CULLED;
    }
    float pixels = apparent_size(fish);
    uint reached = uint(dot(step(species_draw.min_pixels, vec4(pixels)), vec4(1.0)));
    return reached == 0u || is_end_on(slot, fish, pixels) ? LOD_SPLAT : reached - 1u;
}

void main() {
    if (is_past_end()) {
        return;
    }
    FishInstance fish = load_instance(item());
    uint lod = lod_of(item(), fish);
    uint chunks = (species_draw.count + CHUNK_SIZE - 1u) / CHUNK_SIZE;
    uint tile = lod == LOD_SPLAT ? species_draw.first_tile + tile_at(to_clip(fish.center)) : NO_TILE;
    fish_tiles[item()] = tile;
    if (lod == LOD_SPLAT) {
        atomicAdd(splat_counts[tile], 1u);
    } else if (lod != LOD_CULLED) {
        uint rank = find_id(fish.id, species_draw.first_slot, species_draw.first_slot + species_draw.count);
        visible[rank] = (item() + 1u) << 3 | lod;
        atomicAdd(counters[species_draw.first_counter + lod * chunks + (rank - species_draw.first_slot) / CHUNK_SIZE], 1u);
    }
}
