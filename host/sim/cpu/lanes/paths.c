// The twin of `follow_paths` in glsl/model/paths.h, with the loop over the fish inside that over
// the segments.
#include "sim/cpu/lanes/lanes.h"

#include "glsl/model/paths.h"

// Each fish's offset from the tube's center, its heading, and its Nearness.
enum { PLACE = 0, HEADING = 3, SCORE = 6, SEGMENT = 7 };

FUNCTION Swimmer swimmer_at(const Batch *batch, const Species *species, size_t i) {
    return swimmer_from(species->tank, species->swim, motion_at(&batch->motion, i), batch->step);
}

static void enter_tube(const Batch *restrict batch, Tube tube, Columns *restrict fish) {
    const Species species = *batch->species;
    const size_t lanes = batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        Swimmer swimmer = swimmer_at(batch, &species, i);
        put_float3(fish, PLACE, i, offset_between(species.tank, tube.center, swimmer.position));
        put_float3(fish, HEADING, i, swimmer.heading);
    }
}

FUNCTION void put_nearness(Columns *fish, size_t i, Nearness nearness) {
    fish->word[SCORE][i] = float_bits(nearness.score);
    fish->word[SEGMENT][i] = nearness.segment;
}

static void compare_segment(Tube tube, Segment segment, uint32_t number, size_t lanes,
                            Columns *restrict fish) {
    for (size_t i = 0; i < lanes; i++) {
        Nearness best = {float_at(fish, SCORE, i), fish->word[SEGMENT][i]};
        put_nearness(fish, i,
                     nearer_segment(best, tube, segment, number, float3_at(fish, PLACE, i),
                                    float3_at(fish, HEADING, i)));
    }
}

void OWN(follow)(SceneryRef env, const Batch *batch, Columns *attractions) {
    const Species *species = batch->species;
    Columns fish;
    for (size_t i = 0; i < BATCH_SIZE; i++) {
        put_nearness(&fish, i, no_segment());
    }
    for (uint32_t i = 0; i < species->tube_count; i++) {
        Tube tube = tube_at(env, i);
        if (is_listed(*species, tube.species_low, tube.species_high)) {
            enter_tube(batch, tube, &fish);
            for (uint32_t number = tube.first_segment; number < tube.segments_end; number++) {
                compare_segment(tube, segment_at(env, number), number, batch_lanes(batch), &fish);
            }
        }
    }
    for (size_t i = 0; i < batch->count && fish.word[SEGMENT][i] != NO_SEGMENT; i++) {
        put_attraction(attractions, i,
                       follow_segment(attraction_at(attractions, i), env, *species,
                                      swimmer_at(batch, species, i), fish.word[SEGMENT][i]));
    }
}
