// A school's statistics as sums of integers, so that the order of the fish cannot matter. They take
// three passes over the fish: to cut a wrapping tank open, to find the centroid, and for the rest.
#ifndef SHOAL_GLSL_MODEL_MEASURE_H
#define SHOAL_GLSL_MODEL_MEASURE_H

#include "swimmer.h"

#define SUM_COUNT 0
#define SUM_PLACE 1   // three, in units from the cut
#define SUM_HEADING 4 // three, as shares
#define SUM_MOMENT 7  // likewise
#define SUM_SPEED 10  // its whole part, and the rest as a share
#define SUM_ALARM 12  // a share
#define SUM_CATCHES 13
#define SUM_CAUGHT 14
#define SUM_KINDS 15

#define SHARE_SCALE 2097152.0f // a share from -1 to 1 is counted so, plus as much again
#define SHARE_BIAS 2097152

#define SLICES 256

STRUCT(Sum) {
    uint low, high;
};

STRUCT(MeasureTerms) {
    uint of[SUM_KINDS];
};

STRUCT(Measures) {
    int3 cut; // from which places are counted
    uint unused_a;
    int3 center; // the bits of an unsigned place
    uint unused_b;
    Sum sums[SUM_KINDS + 1];
    uint slices[3 * SLICES]; // the fish in each, along each axis
};
ASSERT_SIZE(Measures, 3232)

// What a pass of sim/measure.comp does.
#define MEASURE_SLICES 0u
#define MEASURE_CUT 1u
#define MEASURE_SUMS 2u
#define MEASURE_CENTROID 3u

#define MEASURED_RUN 32u // fish that one invocation sums

// clang-format off
#ifdef GL_core_profile
layout(std430, binding = 2) buffer MeasuresBlock { Measures measures; };
#define MeasuresRef int
#define slice_count(unused, slice) measures.slices[slice]
#define count_in_slice(unused, slice) atomicAdd(measures.slices[slice], 1u)
#else
#define MeasuresRef Measures *
#define slice_count(measures, slice) (measures)->slices[slice]
#define count_in_slice(measures, slice) (measures)->slices[slice]++
#endif
// clang-format on

FUNCTION uint slice_width(int half_size) {
    return to_uint(half_size) / (SLICES / 2u) + 1u;
}

FUNCTION int slice_of(int half_size, int position) {
    return to_int((to_uint(position) + to_uint(half_size)) / slice_width(half_size));
}

FUNCTION void count_in_slices(MeasuresRef counted, Tank tank, Motion motion) {
    if ((motion.flags & FLAG_ABSENT) == 0u) {
        count_in_slice(counted, slice_of(tank.half_size.x, motion.position.x));
        count_in_slice(counted, SLICES + slice_of(tank.half_size.y, motion.position.y));
        count_in_slice(counted, 2 * SLICES + slice_of(tank.half_size.z, motion.position.z));
    }
}

// A wrapping tank is cut open where the school leaves the most room: in the middle of the longest
// run of slices that hold the fewest fish.
FUNCTION int cut_of(MeasuresRef counted, Tank tank, int half_size, int axis) {
    int used = slice_of(half_size, max_int(half_size - 1, 0)) + 1;
    uint fewest = 0xffffffffu;
    for (int i = 0; i < used; i++) {
        fewest = min_uint(fewest, slice_count(counted, axis * SLICES + i));
    }
    int longest = 0;
    int middle = 0;
    for (int i = 0, run = 0; i < 2 * used; i++) {
        run = slice_count(counted, axis * SLICES + i % used) == fewest ? run + 1 : 0;
        middle = run > longest ? i - run / 2 : middle;
        longest = max_int(run, longest);
    }
    uint width = slice_width(half_size);
    uint along = tank.wraps == 0u ? 0u
                                  : min_uint(to_uint(middle % used) * width + width / 2u,
                                             2u * to_uint(half_size));
    return to_int(along - to_uint(half_size));
}

FUNCTION int3 cut_open(MeasuresRef counted, Tank tank) {
    return make_int3(cut_of(counted, tank, tank.half_size.x, 0),
                     cut_of(counted, tank, tank.half_size.y, 1),
                     cut_of(counted, tank, tank.half_size.z, 2));
}

FUNCTION uint place_from(int cut, int half_size, int position) {
    return to_uint(position) - to_uint(cut) + (position < cut ? 2u * to_uint(half_size) : 0u);
}

FUNCTION float signed_difference(uint from, uint to) {
    return to < from ? -to_float(from - to) : to_float(to - from);
}

FUNCTION uint biased_share(float x) {
    precise float scaled = x * SHARE_SCALE;
    return to_uint(max_int(nearest_int(scaled) + SHARE_BIAS, 0));
}

FUNCTION MeasureTerms measure_fish(Tank tank, int3 cut, int3 center, Motion motion,
                                   BehaviorState behavior) {
    uint x = place_from(cut.x, tank.half_size.x, motion.position.x);
    uint y = place_from(cut.y, tank.half_size.y, motion.position.y);
    uint z = place_from(cut.z, tank.half_size.z, motion.position.z);
    float3 outward = polar(make3(signed_difference(to_uint(center.x), x),
                                 signed_difference(to_uint(center.y), y),
                                 signed_difference(to_uint(center.z), z)))
                         .direction;
    Polar course = polar(motion.velocity);
    float3 moment = cross3(outward, course.direction);
    uint whole = to_uint(course.size);
    precise float rest = course.size - to_float(whole);
    MeasureTerms terms = {{1u, x, y, z, biased_share(course.direction.x),
                           biased_share(course.direction.y), biased_share(course.direction.z),
                           biased_share(moment.x), biased_share(moment.y), biased_share(moment.z),
                           whole, biased_share(rest), biased_share(behavior.alarm),
                           behavior.catches, behavior.times_caught}};
    for (int i = 0; i < SUM_CATCHES; i++) {
        terms.of[i] = (motion.flags & FLAG_ABSENT) == 0u ? terms.of[i] : 0u;
    }
    return terms;
}

FUNCTION Sum add_term(Sum sum, uint term) {
    Sum result = {sum.low + term, sum.high + (sum.low + term < term ? 1u : 0u)};
    return result;
}

// By long division, for a count under 2^31.
FUNCTION int divide_sum(Sum sum, uint count) {
    uint mean = 0u;
    uint left = sum.high;
    for (int bit = 31; bit >= 0; bit--) {
        left = left << 1 | (sum.low >> bit & 1u);
        mean |= left >= count ? 1u << bit : 0u;
        left -= left >= count ? count : 0u;
    }
    return to_int(mean);
}

#endif
