#version 430 core
// Gives each fish its tier: none if it is out of view, a splat if it is tiny, else a mesh.
//
// Slot order comes from atomics, and drawing in it would let two fish at one depth swap places
// from one run to the next. So meshes are entered in a roster in id order, and counted by chunk.
#include "../dispatch.glsl"
#include "fish.glsl"
#include "search_ids.glsl"

layout(std430, binding = 1) writeonly buffer Roster { uint roster[]; };
layout(std430, binding = 2) buffer Counts { uint counters[]; };
layout(std430, binding = 3) writeonly buffer Splats { uint splats[]; };

const float SPLAT_MARGIN = 2.0; // pixels that a splat may spread beyond its fish

bool is_in_view(Sighting fish) {
    vec4 clip = to_clip(fish.center);
    float radius = breed.reach * fish.size;
    vec2 slope = vec2(view.half_width, view.half_height);
    vec2 widening = view.is_flat != 0u ? vec2(1.0) : sqrt(1.0 + slope * slope);
    vec2 edge = clip.w * (1.0 + 2.0 * SPLAT_MARGIN / vec2(scape.width, scape.height));
    return all(lessThan(abs(clip.xy), edge + radius * widening / slope)) &&
           dot(fish.center, view.forward) > -radius;
}

uint tier_of(Sighting fish) {
    if ((fish.tally & TALLY_ABSENT) != 0u || (view.hidden != 0u && fish.id == scape.subject) ||
        (scape.culls != 0u && !is_in_view(fish))) {
        return TIER_CULLED;
    }
    uint reached = uint(dot(step(breed.least_pixels, vec4(apparent_size(fish))), vec4(1.0)));
    return reached == 0u ? TIER_SPLAT : reached - 1u;
}

void main() {
    if (is_surplus()) {
        return;
    }
    Sighting fish = sight(item());
    uint tier = tier_of(fish);
    uint chunks = (breed.count + CHUNK_SIZE - 1u) / CHUNK_SIZE;
    if (tier == TIER_SPLAT) {
        uint place = atomicAdd(counters[breed.first_counter + TIER_SPLAT * chunks], 1u);
        splats[breed.first_slot + place] = item();
    } else if (tier != TIER_CULLED) {
        uint rank = find_id(fish.id, breed.first_slot, breed.first_slot + breed.count);
        roster[rank] = (item() + 1u) << 3 | tier;
        atomicAdd(counters[breed.first_counter + tier * chunks + (rank - breed.first_slot) / CHUNK_SIZE], 1u);
    }
}
