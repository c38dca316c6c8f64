// Steering clear of obstacles, and round them.
#ifndef SHOAL_GLSL_MODEL_OBSTACLES_H
#define SHOAL_GLSL_MODEL_OBSTACLES_H

#include "attractors.h"
#include "distance.h"
#include "evade.h"

#define OBSTACLE_LENGTHS 4.0f // the margin is this many lengths ...
#define OBSTACLE_TURNS 3.0f   // ... and this many turning radii
#define LOOK_AHEAD 0.5f       // of the margin ...
#define LOOK_MAX_SHARE 0.75f  // ... but of the way to the surface, so never through a thin wall
#define DETOUR_RANGE 2.0f     // margins
#define DETOUR_SHARPNESS 3.0f
#define DETOUR_HUG 0.5f // of an attractor's pull

STRUCT(Surroundings) {
    Pressure pressure;
    float3 barrier; // the normals of what stands between the fish and its attractor, by how surely
    float free;     // m: a stride shorter than this surely meets no obstacle
};

FUNCTION float obstacle_margin(SwimParams swim, Swimmer fish) {
    precise float margin =
        OBSTACLE_LENGTHS * swim.fish_length + OBSTACLE_TURNS * turning_radius(fish);
    return margin;
}

FUNCTION Pressure add_obstacle(Pressure pressure, SceneryRef env, Tank tank, Swimmer fish,
                               Obstacle obstacle, float3 offset, Surface here, SwimParams swim) {
    float margin = obstacle_margin(swim, fish);
    float3 course = course_in(fish, subtract3(tank.current, obstacle.velocity));
    precise float far = LOOK_AHEAD * margin;
    precise float free = LOOK_MAX_SHARE * max_float(here.gap, 0.0f);
    float3 look = scale3(limit3(course, 1.0f), flush(min_float(far, free)));
    Surface ahead = surface_from(env, obstacle, add3(offset, look));

    precise float near = margin * swim.shyness;
    precise float inside = 1.0f - min_float(here.gap, ahead.gap) * reciprocal(near);
    float depth = clamp_float(inside, 0.0f, 1.0f);
    precise float strength = 0.5f * depth * depth;
    float3 push =
        flush3(multiply3(scale3(add3(here.normal, ahead.normal), flush(strength)), tank.freedom));
    precise float threat = pressure.threat + max_float(-dot3(push, course), 0.0f);
    Pressure sum = {add3(pressure.push, push), threat};
    return sum;
}

// An attractor is behind an obstacle if the surface nearest to it faces the other way.
FUNCTION float3 barrier_of(SceneryRef env, Obstacle obstacle, float3 attractor_offset, Surface here,
                           float range) {
    float3 far_side = surface_from(env, obstacle, attractor_offset).normal;
    precise float behind = -DETOUR_SHARPNESS * dot3(here.normal, far_side);
    precise float close = 2.0f - 2.0f * here.gap * reciprocal(range);
    precise float sureness =
        flush(clamp_float(behind, 0.0f, 1.0f)) * clamp_float(close, 0.0f, 1.0f);
    return scale3(here.normal, flush(sureness));
}

// Beyond this gap, an obstacle causes no detour.
FUNCTION float detour_range(SwimParams swim, Swimmer fish) {
    precise float range = DETOUR_RANGE * obstacle_margin(swim, fish);
    return range;
}

// Beyond this gap, an obstacle is not felt at all.
FUNCTION float obstacle_range(SwimParams swim, Swimmer fish, bool detours) {
    precise float margins = detours ? DETOUR_RANGE : swim.shyness + LOOK_AHEAD;
    precise float range = margins * obstacle_margin(swim, fish);
    return range;
}

// Whether the scene has both an attractor and an obstacle that could hide it.
FUNCTION bool has_detours() {
    return USES(FEATURE_ATTRACTORS) && USES(FEATURE_SOLIDS);
}

FUNCTION bool may_detour(Attraction attraction) {
    return has_detours() && attraction.strongest > 0.0f;
}

// The surroundings with only the walls counted.
FUNCTION Surroundings within_walls(Species species, Swimmer fish) {
    precise float free =
        0.5f * obstacle_range(species.swim, fish, false) - 2.0f * species.obstacle_stride;
    Surroundings around = {walls(species.tank, species.swim, fish), zero3(), free};
    return around;
}

// Pressures add up, so in the crease between two obstacles a fish feels both and not each in turn.
FUNCTION Surroundings feel_obstacle(Surroundings around, SceneryRef env, Species species,
                                    Swimmer fish, Obstacle obstacle, float3 offset, bool detours,
                                    float3 attractor_way) {
    Surface here = surface_from(env, obstacle, offset);
    around.pressure = add_obstacle(around.pressure, env, species.tank, fish, obstacle, offset, here,
                                   species.swim);
    if (detours) {
        around.barrier = add3(around.barrier, barrier_of(env, obstacle, add3(offset, attractor_way),
                                                         here, detour_range(species.swim, fish)));
    }
    precise float spare = here.gap - CLEARANCE * species.swim.fish_length - obstacle.gap_slack -
                          GAP_ROUNDING * taxicab_length(offset);
    precise float free = spare * obstacle.free_share;
    around.free = min_float(around.free, free);
    return around;
}

FUNCTION Vicinity vicinity_felt(SceneryRef env, Species species, Swimmer fish, bool detours) {
    return vicinity_of(env, species.tank, fish.position, zero3(),
                       obstacle_range(species.swim, fish, detours));
}

FUNCTION Surroundings surroundings(SceneryRef env, Species species, Swimmer fish,
                                   Attraction attraction) {
    Surroundings around = within_walls(species, fish);
    if (!USES(FEATURE_OBSTACLES)) {
        return around;
    }
    Vicinity near = vicinity_felt(env, species, fish, may_detour(attraction));
    for (uint i = next_nearby(env, near, 0u); i != NO_OBSTACLE;) {
        Obstacle obstacle = obstacle_at(env, i);
        float3 offset = offset_between(species.tank, obstacle.center, fish.position);
        bool detours = may_detour(attraction) && !is_ground(obstacle);
        if (may_be_within(obstacle, offset, obstacle_range(species.swim, fish, detours))) {
            around = feel_obstacle(around, env, species, fish, obstacle, offset, detours,
                                   attraction.way);
        }
        i = next_nearby(env, near, i + 1u);
        if (i == NO_OBSTACLE) {
            break;
        }
    }
    return around;
}

// A fish that is pulled straight at an attractor behind a wall would mill at the wall forever. So
// the pull is turned toward the wall, and the fish swims along it until it comes around the end.
FUNCTION Attraction detour(Attraction attraction, float3 barrier) {
    Polar blocked = polar(barrier);
    float share = min_float(blocked.size, 1.0f);
    precise float hug = -DETOUR_HUG * share * polar(attraction.force).size;
    precise float urgency = attraction.urgency - attraction.urgency * share;
    attraction.force = add_scaled3(add_scaled3(attraction.force, attraction.force, -share),
                                   blocked.direction, flush(hug));
    attraction.urgency = urgency;
    return attraction;
}

// ---- Gaps ----
//
// Heading for the way round an obstacle that hides an attractor: a door, or the end of a wall. A
// school that only follows the wall sweeps past a door.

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
    // Both come ahead of room_along's loops, which then leave fewer values waiting in registers.
    precise float share = sureness * flush(saturate(beyond));
    float3 aim =
        polar(multiply3(add_scaled3(beside, here.normal, -berth), species.tank.freedom)).direction;
    precise float weight = share * room_along(env, species, fish, beside, through);
    return scale3(aim, flush(weight));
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
