// "Scenery" of docs/model.md, up to "Obstacles".
#include "sim/reference/stages.h"

#define EVADE_TURN_GAIN 2
#define EVADE_PUSH_GAIN 2
#define SIDE_BIAS (1. / 64) // picks a side for a fish that meets a wall head on
#define URGENCY_GAIN 2
#define MAX_DRIFT 2 // of the course, beside the heading

#define MARGIN_LENGTHS 15
#define MARGIN_TURNING_RADII 4
#define MAX_MARGIN 0.75 // of the way from a wall to the middle

#define GOAL_GAIN 0.35
#define GOAL_EASING_LENGTHS 8 // the pull fades within this distance
#define HOME_GAIN 0.5
#define HOME_RIM_SHARE (1. / 8) // of the radius: with a length, the width of the rim

// ---- Turning away ----

ApproxVec reference_evade(const Swimmer *me, Pressure pressure) {
    ApproxVec bias = avec_times(me->side, approx_scale(pressure.threat, SIDE_BIAS));
    ApproxVec aside = avec_unit(avec_add(avec_across(pressure.push, me->heading), bias));
    ApproxVec steer = avec_add(avec_times(aside, approx_scale(pressure.threat, EVADE_TURN_GAIN)),
                               avec_scale(pressure.push, EVADE_PUSH_GAIN));
    return avec_scale(steer, me->speed * me->min_turn_rate);
}

Approx reference_urgency(Pressure pressure) {
    return approx_sat(approx_scale(pressure.threat, URGENCY_GAIN));
}

Pressure reference_turn_to(const Swimmer *me, ApproxVec pull) {
    return (Pressure){avec_across(pull, me->heading),
                      approx_positive(approx_scale(avec_dot(pull, me->heading), -1))};
}

Vec reference_current(const Swimmer *me) {
    return vec_mul(vec_from(me->world->scene->world.current), me->domain->freedom);
}

ApproxVec reference_course(const Swimmer *me, ApproxVec flow) {
    ApproxVec drift = avec_scale(flow, 1 / fmax(me->speed, REST_SPEED));
    return avec_add(me->heading, avec_limit(drift, MAX_DRIFT));
}

// ---- Walls ----

Pressure reference_walls(const Swimmer *me) {
    Pressure walls = {0};
    if (me->domain->wraps) {
        return walls;
    }
    double unit = me->domain->unit;
    double wanted_margin =
        MARGIN_LENGTHS * me->species->length + MARGIN_TURNING_RADII * me->speed / me->min_turn_rate;
    ApproxVec course = reference_course(me, avec(reference_current(me)));
    for (int axis = 0; axis < 3; axis++) {
        double reach = vec_at(me->domain->reach, axis);
        double position = vec_at(me->position, axis);
        double margin = fmin(wanted_margin, MAX_MARGIN * fmax(reach, 1) * unit);
        Approx depth =
            approx_positive(approx_line(1, -1 / margin, approx((reach - fabs(position)) * unit)));
        ApproxVec inward = {vec_scale(vec_axis(axis), -sign_of(position)), 0};
        ApproxVec push = avec_times(inward, approx_mul(depth, depth));
        walls = pressure_add(walls, push, course);
    }
    return walls;
}

// ---- Goals and homes ----

static ApproxVec way_to(const Swimmer *me, Vec point) {
    Vec there = vec_mul(reference_position_of(me->domain, point), me->domain->freedom);
    return reference_way(me->domain, me->position, there);
}

static Vec goal_point(const Reference *world, uint32_t number) {
    const SceneGoal *goal = &world->scene->goals[number];
    double dt = world->scene->world.time_step;
    double moves = floor(fmax(scene_time(world->scene, world->step), 0) * (1 + TIME_SLACK) /
                         fmax(goal->interval, dt));
    uint32_t moment = goal->interval > 0 ? (uint32_t)fmod(moves, 0x1p32) : 0; // m
    Vec draw =
        reference_vector_of(random_bits(world->scene->world.seed, number, moment, PURPOSE_GOAL));
    return vec_add(vec_from(goal->center), vec_mul(vec_scale(vec_from(goal->size), 0.5), draw));
}

static ApproxVec goal_pull(const Swimmer *me, ApproxVec way, double weight) {
    ApproxVec pull =
        avec_limit(avec_scale(way, 1 / (GOAL_EASING_LENGTHS * me->species->length)), 1);
    return reference_damp(me, avec_scale(pull, weight * GOAL_GAIN * me->constants->unit_force));
}

typedef struct {
    const SceneHome *home; // NULL if the fish has none
    ApproxVec way;         // w
    Approx outside;        // |w| - radius
    bool doubtful;
} NearestHome;

static NearestHome nearest_home(const Swimmer *me) {
    const Scene *scene = me->world->scene;
    NearestHome nearest = {0};
    for (const SceneHome *home = scene->homes; home < scene->homes + scene->home_count; home++) {
        if (!set_has(home->species, me->fish->species) || home->weight == 0 || home->radius == 0) {
            continue;
        }
        ApproxVec way = way_to(me, vec_from(home->center));
        Approx outside = approx_sub(avec_length(way), approx(home->radius));
        bool tied = nearest.home && approx_near(approx_sub(outside, nearest.outside), 0);
        if (!nearest.home || outside.value < nearest.outside.value) {
            nearest = (NearestHome){home, way, outside, false};
        }
        nearest.doubtful |= tied;
    }
    return nearest;
}

static Pressure home_pressure(const Swimmer *me, const NearestHome *home) {
    double rim = home->home->radius * HOME_RIM_SHARE + me->species->length;
    Approx depth = approx_sat(approx_scale(home->outside, 1 / rim));
    return reference_turn_to(
        me, avec_times(avec_unit(home->way), approx_scale(depth, HOME_GAIN * home->home->weight)));
}

// Makes `way` the attractor if its weight is greater than `greatest`, and returns the new greatest.
static double vie_for_attractor(Attraction *attraction, ApproxVec way, double weight,
                                double greatest) {
    attraction->doubtful |= weight != greatest && approx_near(approx(weight), greatest);
    if (weight > greatest) {
        attraction->attracted = true;
        attraction->attractor = way;
    }
    return fmax(weight, greatest);
}

Attraction reference_attraction(const Swimmer *me) {
    const Scene *scene = me->world->scene;
    Attraction attraction = {0};
    double greatest = 0;
    for (uint32_t i = 0; i < scene->goal_count; i++) {
        const SceneGoal *goal = &scene->goals[i];
        if (set_has(goal->species, me->fish->species) && goal->weight > 0) {
            ApproxVec way = way_to(me, goal_point(me->world, i));
            attraction.force = avec_add(attraction.force, goal_pull(me, way, goal->weight));
            greatest = vie_for_attractor(&attraction, way, goal->weight, greatest);
        }
    }

    NearestHome home = nearest_home(me);
    if (home.home) {
        Pressure pressure = home_pressure(me, &home);
        attraction.force = avec_add(attraction.force, reference_evade(me, pressure));
        attraction.home_urgency = reference_urgency(pressure);
        attraction.doubtful |= home.doubtful || approx_near(home.outside, 0);
        if (home.outside.value > 0) {
            vie_for_attractor(&attraction, home.way, home.home->weight, greatest);
        }
    }
    return attraction;
}
