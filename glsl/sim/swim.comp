#version 430 core
// Searches, steers and moves each fish. It is written to its new slot, so the fish stay in bucket
// order, and adjacent invocations read the same records.
#include "move.h"
#include "search.glsl"

layout(location = 1) uniform uint step_number;

layout(std430, binding = 1) readonly buffer Sources { uint sources[]; };
layout(std430, binding = 2) readonly buffer Motions { Motion motions[]; };
layout(std430, binding = 3) writeonly buffer NextMotions { Motion next_motions[]; };
layout(std430, binding = 4) buffer Totals { Counters totals; };

void main() {
    if (is_surplus()) {
        return;
    }
    Swimmer fish = swimmer_from(species.tank, species.build, motions[sources[item()]], step_number);
    Search found = search(fish, item(), false);
    if (found.capped) {
        uint spent = found.candidates;
        found = search(fish, item(), true);
        found.candidates += spent;
        if (found.capped && atomicAdd(totals.crowded_low, 1u) == 0xffffffffu) {
            atomicAdd(totals.crowded_high, 1u);
        }
    }
    if (loop_was_cut) {
        atomicOr(totals.loop_was_cut, 1u);
    }
    next_motions[item()] = move(species, fish, steer(species, fish, found.near), pack_tally(found));
}
