// The fish that a search leaves to crowd.comp, because they have too many candidates for one invocation.
#include "../../model/neighbors.h"
#include "totals.glsl"

layout(std430, binding = 6) buffer Crowds { CrowdList crowds; uint crowded[]; };

layout(location = 2) uniform uint crowd_slices; // the dispatches that share this species' list

const uint FOR_OTHERS = 0x80000000u; // beside a slot in the list: its search is for other species
const uint GROUPS_A_ROW = 32768u;
const int PAIR_UNIT_LOG2 = 6;     // of CrowdList.pairs

// Each fish has room for two entries.
void leave_to_crowd_pass(uint entry, uint candidates) {
    // A refused step needs no list, and a work group that only returns is still slow on llvmpipe.
    if (totals.refused_species != 0u) {
        return;
    }
    const uint limit = 1u << (MAX_CROWD_PAIRS_LOG2 - PAIR_UNIT_LOG2);
    uint pairs = candidates > species.rules.budget ? candidates >> PAIR_UNIT_LOG2 : 0u;
    uint before = atomicAdd(crowds.pairs, pairs);
    bool is_past_limit = candidates > MAX_CROWD_CANDIDATES || (before <= limit && before + pairs > limit);
    if (is_past_limit && atomicCompSwap(totals.refused_species, 0u, species.number + 1u) == 0u) {
        totals.refused_step = step_number;
        atomicExchange(crowds.of[species.number].groups[2], 0u);
    }
    uint place = atomicAdd(crowds.of[species.number].count, 1u);
    crowded[2u * species.first_slot + place] = entry;
    if (place % crowd_slices == 0u) {
        uint group = place / crowd_slices;
        atomicMax(crowds.of[species.number].groups[0], min(group + 1u, GROUPS_A_ROW));
        atomicMax(crowds.of[species.number].groups[1], group / GROUPS_A_ROW + 1u);
    }
    if (place == 0u) {
        atomicExchange(crowds.of[species.number].groups[2], 1u);
    }
}
