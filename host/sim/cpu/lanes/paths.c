// The twin of `follow_paths` in glsl/model/paths.h. Nearly all fish stay on their segments, and
// those go through a vector loop. The others then take the whole rule, one at a time.
#include "sim/cpu/lanes/lanes.h"

#include "glsl/model/paths.h"

static const uint32_t UNSETTLED = UINT32_MAX; // as a place

// Each fish's segment, and what it needs of its tube.
typedef struct {
    Columns line; // middle, half_span, direction, tube
    Columns rest; // gate, links, weight, radius, inverse_aspect, reach
    uint32_t number[BATCH_SIZE], progress[BATCH_SIZE];
} Stretches;

// A fish whose place is void gets PROGRESS_NONE.
static void gather_stretches(SceneryRef env, const Batch *batch, Stretches *stretches) {
    for (size_t i = 0; i < batch_lanes(batch); i++) {
        Motion motion = motion_at(&batch->motion, i);
        PathPlace place = unpack_place(place_in(motion.flags));
        const Segment *segment = &segment_at(env, place.segment);
        const Tube *tube = &tube_at(env, segment->tube);
        put_int3(&stretches->line, 0, i, segment->middle);
        stretches->line.word[3][i] = float_bits(segment->half_span);
        put_float3(&stretches->line, 4, i, segment->direction);
        stretches->line.word[7][i] = segment->tube;
        put_float3(&stretches->rest, 0, i, segment->gate);
        stretches->rest.word[3][i] = segment->links;
        put_float3(&stretches->rest, 4, i, make3(tube->weight, tube->radius, tube->inverse_aspect));
        stretches->rest.word[7][i] = float_bits(tube->reach);
        stretches->number[i] = place.segment;
        bool holds = !is_absent(motion) && holds_place(*batch->species, place, *segment);
        stretches->progress[i] = holds ? place.progress : PROGRESS_NONE;
    }
}

FUNCTION Stretch gathered_stretch(const Stretches *restrict stretches, size_t i) {
    const Columns *line = &stretches->line;
    const Columns *rest = &stretches->rest;
    return (Stretch){.segment = {int3_at(line, 0, i), float_at(line, 3, i), float3_at(line, 4, i),
                                 line->word[7][i], float3_at(rest, 0, i), rest->word[3][i]},
                     .tube = {.weight = float_at(rest, 4, i),
                              .radius = float_at(rest, 5, i),
                              .inverse_aspect = float_at(rest, 6, i),
                              .reach = float_at(rest, 7, i)},
                     .number = stretches->number[i]};
}

static void follow_settled(const Batch *restrict batch, const Stretches *restrict stretches,
                           Stretch probed, const Columns *restrict before,
                           Columns *restrict attractions, uint32_t *restrict places) {
    const Species species = *batch->species;
    const size_t lanes = batch_lanes(batch);
    for (size_t i = 0; i < lanes; i++) {
        Swimmer fish = batch_swimmer(batch, i);
        Stretch own = gathered_stretch(stretches, i);
        uint32_t progress = stretches->progress[i];
        Bearing bearing = bearing_of(species.tank, own.segment, fish.position);
        Following following = follow_stretch(attraction_at(before, i), species, fish, own, bearing,
                                             progress == PROGRESS_FINISHED, probed);
        bool searches = progress == PROGRESS_NONE || progress == PROGRESS_ARRIVED;
        put_attraction(attractions, i, following.attraction);
        interleave(attractions, i);
        places[i] =
            searches || moves_on(own.segment, own.number, bearing) ? UNSETTLED : following.place;
    }
}

void OWN(follow)(SceneryRef env, const Batch *batch, Columns *attractions, uint32_t *places) {
    const Species *species = batch->species;
    if (species->tubes == 0) {
        memset(places, 0, BATCH_SIZE * sizeof *places);
        return;
    }
    Stretches stretches;
    const Columns before = *attractions;
    gather_stretches(env, batch, &stretches);
    follow_settled(batch, &stretches, probed_stretch(env, *species, batch->step), &before,
                   attractions, places);
    for (size_t i = 0; i < batch->count; i++) {
        if (places[i] == UNSETTLED) {
            Motion motion = motion_at(&batch->motion, i);
            Following following = follow_paths(attraction_at(&before, i), env, *species,
                                               batch_swimmer(batch, i), motion);
            put_attraction(attractions, i, following.attraction);
            places[i] = following.place;
        }
    }
}
