// Heading for the way round an obstacle that hides an attractor: a door, or the end of a wall. A
// school that only follows the wall sweeps past a door.
#ifndef SHOAL_GLSL_MODEL_GAPS_H
#define SHOAL_GLSL_MODEL_GAPS_H

#include "obstacles.h"

#define GAP_BERTH 2.0f // lengths between the edge and the point that a fish aims at
#define GAP_GAIN 0.5f

FUNCTION bool dares_gaps(SwimParams swim) {
    return USES(FEATURE_GAPS) && has_detours() && swim.shyness < 1.0f;
}

// Along a stretch of four lengths: 1 where all obstacles leave a fish room, and 0 where one is half
// a length away. So two boxes that make one wall have no way between them.
FUNCTION float room_along(SceneryRef env, Species species, Swimmer fish, float3 middle,
                          float3 direction) {
    float gap = species.swim.fish_length;
    precise float reach = 3.0f * species.swim.fish_length;
    Vicinity near = vicinity_of(env, species.tank, fish.position, middle, reach);
    for (uint i = next_nearby(env, near, 0u); i != NO_OBSTACLE;) {
        Obstacle obstacle = obstacle_at(env, i);
        float3 offset = add3(offset_between(species.tank, obstacle.center, fish.position), middle);
        for (int k = may_be_within(obstacle, offset, reach) ? -2 : 3; k <= 2; k++) {
            precise float shift = to_float(k) * species.swim.fish_length;
            gap = min_float(gap,
                            surface_from(env, obstacle, add_scaled3(offset, direction, shift)).gap);
        }
        i = next_nearby(env, near, i + 1u);
        if (i == NO_OBSTACLE) {
            break;
        }
    }
    precise float room = 2.0f * gap * reciprocal(species.swim.fish_length) - 1.0f;
    return flush(saturate(room));
}

// The attractor is projected onto the plane of the nearest surface. If that point lies off the
// obstacle, the edge nearest to it is the way round.
FUNCTION float3 way_round(SceneryRef env, Species species, Swimmer fish, Obstacle obstacle,
                          float3 offset, float3 attractor_way) {
    Surface here = surface_from(env, obstacle, offset);
    float sureness = polar(barrier_of(env, obstacle, add3(offset, attractor_way), here,
                                      detour_range(species.swim, fish)))
                         .size;
    if (sureness == 0.0f) {
        return zero3();
    }
    float3 foot =
        flush3(add_scaled3(across3(attractor_way, here.normal), here.normal, -flush(here.gap)));
    Surface edge = surface_from(env, obstacle, add3(offset, foot));
    precise float berth = GAP_BERTH * species.swim.fish_length;
    precise float outward = berth - edge.gap;
    precise float beyond = edge.gap * reciprocal(species.swim.fish_length);
    float3 beside = add_scaled3(foot, edge.normal, flush(outward));
    float3 through = surface_from(env, obstacle, add3(offset, attractor_way)).normal;
    precise float weight =
        sureness * flush(saturate(beyond)) * room_along(env, species, fish, beside, through);
    float3 aim = add_scaled3(beside, here.normal, -berth);
    return scale3(polar(multiply3(aim, species.tank.freedom)).direction, flush(weight));
}

FUNCTION Surroundings seek_gaps(Surroundings around, SceneryRef env, Species species, Swimmer fish,
                                float3 attractor_way) {
    float3 sum = zero3();
    Vicinity near = vicinity_felt(env, species, fish, true);
    for (uint i = next_nearby(env, near, 0u); i != NO_OBSTACLE;) {
        Obstacle obstacle = obstacle_at(env, i);
        float3 offset = offset_between(species.tank, obstacle.center, fish.position);
        if (!is_ground(obstacle) &&
            may_be_within(obstacle, offset, detour_range(species.swim, fish))) {
            sum = add3(sum, way_round(env, species, fish, obstacle, offset, attractor_way));
        }
        i = next_nearby(env, near, i + 1u);
        if (i == NO_OBSTACLE) {
            break;
        }
    }
    float3 pull = flush3(scale3(limit3(sum, 1.0f), GAP_GAIN));
    precise float threat = around.pressure.threat + max_float(-dot3(pull, fish.heading), 0.0f);
    around.pressure.push = add3(around.pressure.push, across3(pull, fish.heading));
    around.pressure.threat = threat;
    return around;
}

FUNCTION Surroundings surroundings_with_gaps(SceneryRef env, Species species, Swimmer fish,
                                             Attraction attraction) {
    Surroundings around = surroundings(env, species, fish, attraction);
    if (dares_gaps(species.swim) && !is_zero3(around.barrier)) {
        around = seek_gaps(around, env, species, fish, attraction.way);
    }
    return around;
}

#endif
