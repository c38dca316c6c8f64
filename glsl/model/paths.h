// Traveling along a tube, whose center line is a chain of segments.
#ifndef SHOAL_GLSL_MODEL_PATHS_H
#define SHOAL_GLSL_MODEL_PATHS_H

#include "attractors.h"

#define NO_SEGMENT 0xffffffffu
#define TUBE_CORE 0.75f   // of the radius: within it, a fish is only turned along
#define TUBE_ALONG 0.125f // how hard that is, against 1 outside
#define TUBE_INWARD 2.0f  // outside, against 1 for along

STRUCT(Nearness) {
    float score; // the least is the best
    uint segment;
};

FUNCTION Nearness no_segment() {
    Nearness none = {1.0e30f, NO_SEGMENT};
    return none;
}

FUNCTION float3 way_to_segment(Segment segment, float3 place) {
    float3 from_start = flush3(subtract3(place, segment.start));
    float along = clamp_float(dot3(from_start, segment.direction), 0.0f, segment.span);
    return flush3(subtract3(scale3(segment.direction, flush(along)), from_start));
}

// Where a path crosses itself, a fish keeps to the stretch that goes its way.
FUNCTION Nearness nearer_segment(Nearness best, Tube tube, Segment segment, uint number,
                                 float3 place, float3 heading) {
    float3 way = way_to_segment(segment, place);
    precise float score =
        dot3(way, way) - tube.radius * tube.radius * flush(dot3(segment.direction, heading));
    Nearness nearer = {min_float(score, best.score), score < best.score ? number : best.segment};
    return nearer;
}

FUNCTION Attraction follow_segment(Attraction attraction, SceneryRef env, Species species,
                                   Swimmer fish, uint number) {
    Segment segment = segment_at(env, number);
    Tube tube = tube_at(env, segment.tube);
    float3 place = offset_between(species.tank, tube.center, fish.position);
    if (number == tube.last_segment &&
        dot3(flush3(subtract3(place, segment.start)), segment.direction) > segment.span) {
        return attraction;
    }
    Polar inward =
        polar(multiply3(way_to_segment(segment, place), make3(1.0f, tube.inverse_aspect, 1.0f)));
    precise float rim = (1.0f - TUBE_CORE) * tube.radius + species.swim.fish_length;
    precise float outside =
        flush(saturate((inward.size - TUBE_CORE * tube.radius) * reciprocal(rim)));
    precise float lean = TUBE_INWARD * outside;
    precise float strength = tube.weight * blend(TUBE_ALONG, 1.0f, outside);
    float3 aim = polar(add_scaled3(segment.direction, inward.direction, lean)).direction;
    Avoidance turn = turn_to(species.tank, fish, scale3(aim, strength));
    attraction.force = add3(attraction.force, turn.force);
    attraction.urgency = max_float(attraction.urgency, turn.urgency);
    return attraction;
}

FUNCTION Attraction follow_paths(Attraction attraction, SceneryRef env, Species species,
                                 Swimmer fish) {
    Nearness best = no_segment();
    for (uint i = 0u; i < species.tube_count; i++) {
        Tube tube = tube_at(env, i);
        float3 place = offset_between(species.tank, tube.center, fish.position);
        uint end = is_listed(species, tube.species_low, tube.species_high) ? tube.segments_end : 0u;
        for (uint number = tube.first_segment; number < end; number++) {
            best = nearer_segment(best, tube, segment_at(env, number), number, place, fish.heading);
        }
    }
    return best.segment == NO_SEGMENT
               ? attraction
               : follow_segment(attraction, env, species, fish, best.segment);
}

#endif
