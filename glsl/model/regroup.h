// Steering toward schoolmates that are seen from afar, at a cost that does not grow with how far.
//
// A sample of each species is summed into coarse cells of three sizes: a count, and the places
// within the cell. A fish blends the eight cells around it into the way to their centroid. The
// cells drift, so that no lattice can show. Only those that hold a fish are stored, in a hash
// table.
//
// The file that includes this first says how that table is read:
//
//     uint sight_key(SightTable table, uint slot);
//     SightSums sight_sums(SightTable table, uint slot);
#ifndef SHOAL_GLSL_MODEL_REGROUP_H
#define SHOAL_GLSL_MODEL_REGROUP_H

#include "sight.h"

#define FULL_PULL 6.0f      // a centroid a sixth of a cell away pulls all it can
#define EMPTY_WEIGHT 0.125f // of water that holds no fish, against 1 for a fish at a cell's middle

FUNCTION SightSums find_sums(SightTable table, Species species, uint key) {
    uint probe = scramble(key);
    uint found = sight_key(table, sight_slot(species, probe));
    while (found != key && found != 0u) {
        found = sight_key(table, sight_slot(species, ++probe));
    }
    return sight_sums(table, sight_slot(species, probe)); // all zero in an empty slot
}

// In cells.
FUNCTION float3 way_to_centroid(SightTable table, Species species, int level, int3 position,
                                uint step_number) {
    int3 at = sight_coordinates(species, level, position, step_number);
    int3 from = make_int3(at.x - SIGHT_STEPS / 2, at.y - SIGHT_STEPS / 2, at.z - SIGHT_STEPS / 2);
    float3 moment = zero3();
    float mass = EMPTY_WEIGHT;
    for (int corner = 0; corner < 8; corner++) {
        int3 cell = make_int3((from.x >> SIGHT_BITS) + (corner & 1),
                              (from.y >> SIGHT_BITS) + (corner >> 1 & 1),
                              (from.z >> SIGHT_BITS) + (corner >> 2));
        int3 middle = make_int3(cell.x * SIGHT_STEPS - from.x, cell.y * SIGHT_STEPS - from.y,
                                cell.z * SIGHT_STEPS - from.z);
        int share = (SIGHT_STEPS - max_int(middle.x, -middle.x)) *
                    (SIGHT_STEPS - max_int(middle.y, -middle.y)) *
                    (SIGHT_STEPS - max_int(middle.z, -middle.z));
        precise float weight = to_float(share) * 5.96046448e-8f; // 2^-24
        SightSums sums = find_sums(table, species, sight_cell_key(species, level, cell));
        int3 offsets = make_int3(sums.places.x + sums.count * (middle.x - SIGHT_STEPS / 2),
                                 sums.places.y + sums.count * (middle.y - SIGHT_STEPS / 2),
                                 sums.places.z + sums.count * (middle.z - SIGHT_STEPS / 2));
        moment = add_scaled3(moment, to_float3(offsets), weight);
        precise float more = mass + weight * to_float(sums.count);
        mass = more;
    }
    precise float scale = reciprocal(mass) * 0.00390625f; // 1 / SIGHT_STEPS
    return scale3(moment, scale);
}

// 0 for a fish that is inside its school, and 1 for one that has next to no neighbors.
FUNCTION float exposure(Rules rules, uint neighbors) {
    precise float share = (rules.enough_neighbors - to_float(neighbors)) * rules.exposure_slope;
    return saturate(share);
}

// If the levels pulled alike, each small group would only hold itself together.
FUNCTION float level_gain(int level) {
    return level == 0 ? 0.3f : (level == 1 ? 1.0f : 4.0f);
}

FUNCTION float3 regroup(SightTable table, Species species, int3 position, uint neighbors,
                        uint step_number) {
    precise float gain = species.rules.regroup * exposure(species.rules, neighbors);
    float3 pull = zero3();
    for (int level = 0; level < (gain > 0.0f ? SIGHT_LEVELS : 0); level++) {
        float3 way = way_to_centroid(table, species, level, position, step_number);
        pull = add_scaled3(pull, limit3(scale3(way, FULL_PULL), 1.0f), level_gain(level));
    }
    return flush3(scale3(pull, gain));
}

#endif
