#version 430 core
// The passes of ../model/measure.h, and what one invocation does between them.
#include "../model/measure.h"
#include "species.glsl"

layout(location = 2) uniform uint task; // a MEASURE_...
layout(location = 3) uniform uint fish_count; // of the species

layout(std430, binding = 0) readonly buffer Motions { Motion motions[]; };
layout(std430, binding = 1) readonly buffer Behaviors { BehaviorState behaviors[]; };

// An invocation takes a run of fish, which spares most of the atomics.
void add_up(uint first, uint end) {
    Sum sums[SUM_KINDS];
    for (int i = 0; i < SUM_KINDS; i++) {
        sums[i] = Sum(0u, 0u);
    }
    for (uint slot = first; slot < end; slot++) {
        BehaviorState behavior = USES(FEATURE_BEHAVIORS) ? behaviors[slot] : calm_behavior();
        MeasureTerms terms = measure_fish(species.tank, measures.cut, measures.center, motions[slot], behavior);
        for (int i = 0; i < SUM_KINDS; i++) {
            sums[i] = add_term(sums[i], terms.of[i]);
        }
    }
    for (int i = 0; i < SUM_KINDS; i++) {
        uint carry = add_term(Sum(atomicAdd(measures.sums[i].low, sums[i].low), 0u), sums[i].low).high;
        atomicAdd(measures.sums[i].high, sums[i].high + carry);
    }
}

void find_centroid() {
    uint count = measures.sums[SUM_COUNT].low;
    measures.center = ivec3(divide_sum(measures.sums[SUM_PLACE], count), divide_sum(measures.sums[SUM_PLACE + 1], count),
                            divide_sum(measures.sums[SUM_PLACE + 2], count));
    for (int i = 0; i < SUM_KINDS; i++) {
        measures.sums[i] = Sum(0u, 0u);
    }
}

void main() {
    if (is_past_end()) {
        return;
    }
    if (task == MEASURE_SLICES) {
        count_in_slices(0, species.tank, motions[item()]);
    } else if (task == MEASURE_CUT) {
        measures.cut = cut_open(0, species.tank);
    } else if (task == MEASURE_CENTROID) {
        find_centroid();
    } else {
        uint first = item() * MEASURED_RUN;
        add_up(species.first_slot + first, species.first_slot + min(first + MEASURED_RUN, fish_count));
    }
}
