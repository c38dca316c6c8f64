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

RoughVec reference_evade(const Swimmer *me, Pressure pressure) {
    RoughVec bias = rvec_times(me->side, rough_scale(pressure.threat, SIDE_BIAS));
    RoughVec aside = rvec_unit(rvec_add(rvec_across(pressure.push, me->heading), bias));
    RoughVec steer = rvec_add(rvec_times(aside, rough_scale(pressure.threat, EVADE_TURN_GAIN)),
                              rvec_scale(pressure.push, EVADE_PUSH_GAIN));
    return rvec_scale(steer, me->speed * me->least_turn_rate);
}

Rough reference_urgency(Pressure pressure) {
    return rough_sat(rough_scale(pressure.threat, URGENCY_GAIN));
}

Vec reference_current(const Swimmer *me) {
    return vec_mul(vec_from(me->world->scene->world.current), me->water->freedom);
}

RoughVec reference_course(const Swimmer *me, RoughVec flow) {
    RoughVec drift = rvec_scale(flow, 1 / fmax(me->speed, REST_SPEED));
    return rvec_add(me->heading, rvec_limit(drift, MAX_DRIFT));
}

// ---- Walls ----

Pressure reference_walls(const Swimmer *me) {
    Pressure walls = {0};
    if (me->water->wraps) {
        return walls;
    }
    double unit = me->water->unit;
    double wanted_margin = MARGIN_LENGTHS * me->species->length +
                           MARGIN_TURNING_RADII * me->speed / me->least_turn_rate;
    RoughVec course = reference_course(me, rvec(reference_current(me)));
    for (int axis = 0; axis < 3; axis++) {
        double reach = vec_at(me->water->reach, axis);
        double position = vec_at(me->position, axis);
        double margin = fmin(wanted_margin, MAX_MARGIN * fmax(reach, 1) * unit);
        Rough depth =
            rough_positive(rough_line(1, -1 / margin, rough((reach - fabs(position)) * unit)));
        RoughVec inward = {vec_scale(vec_axis(axis), -sign_of(position)), 0};
        RoughVec push = rvec_times(inward, rough_mul(depth, depth));
        walls = pressure_add(walls, push, course);
    }
    return walls;
}

// ---- Goals and homes ----

static RoughVec way_to(const Swimmer *me, Vec point) {
    Vec there = vec_mul(reference_position_of(me->water, point), me->water->freedom);
    return reference_way(me->water, me->position, there);
}

static Vec goal_point(const Reference *world, uint32_t number) {
    const SceneGoal *goal = &world->scene->goals[number];
    double dt = world->scene->world.time_step;
    double moves = floor(world->step * dt * (1 + TIME_SLACK) / fmax(goal->interval, dt));
    uint32_t moment = goal->interval > 0 ? (uint32_t)fmin(moves, UINT32_MAX) : 0; // m
    Vec draw =
        reference_vector_of(random_bits(world->scene->world.seed, number, moment, PURPOSE_GOAL));
    return vec_add(vec_from(goal->center), vec_mul(vec_scale(vec_from(goal->size), 0.5), draw));
}

static RoughVec goal_pull(const Swimmer *me, RoughVec way, double weight) {
    RoughVec pull = rvec_limit(rvec_scale(way, 1 / (GOAL_EASING_LENGTHS * me->species->length)), 1);
    return reference_damp(me, rvec_scale(pull, weight * GOAL_GAIN * me->kind->unit_force));
}

typedef struct {
    const SceneHome *home; // NULL if the fish has none
    RoughVec way;          // w
    Rough outside;         // |w| - radius
    bool doubtful;
} Dwelling;

static Dwelling nearest_home(const Swimmer *me) {
    const Scene *scene = me->world->scene;
    Dwelling nearest = {0};
    for (const SceneHome *home = scene->homes; home < scene->homes + scene->home_count; home++) {
        if (!set_has(home->species, me->fish->species) || home->weight == 0 || home->radius == 0) {
            continue;
        }
        RoughVec way = way_to(me, vec_from(home->center));
        Rough outside = rough_sub(rvec_length(way), rough(home->radius));
        bool tied = nearest.home && rough_near(rough_sub(outside, nearest.outside), 0);
        if (!nearest.home || outside.value < nearest.outside.value) {
            nearest = (Dwelling){home, way, outside, false};
        }
        nearest.doubtful |= tied;
    }
    return nearest;
}

static Pressure home_pressure(const Swimmer *me, const Dwelling *dwelling) {
    double rim = dwelling->home->radius * HOME_RIM_SHARE + me->species->length;
    Rough depth = rough_sat(rough_scale(dwelling->outside, 1 / rim));
    RoughVec pull = rvec_times(rvec_unit(dwelling->way),
                               rough_scale(depth, HOME_GAIN * dwelling->home->weight)); // x
    return (Pressure){rvec_across(pull, me->heading),
                      rough_positive(rough_scale(rvec_dot(pull, me->heading), -1))};
}

// Makes `way` the lure if its weight is greater than `greatest`, and returns the new greatest.
static double vie_for_lure(Longing *longing, RoughVec way, double weight, double greatest) {
    longing->doubtful |= weight != greatest && rough_near(rough(weight), greatest);
    if (weight > greatest) {
        longing->lured = true;
        longing->lure = way;
    }
    return fmax(weight, greatest);
}

Longing reference_longing(const Swimmer *me) {
    const Scene *scene = me->world->scene;
    Longing longing = {0};
    double greatest = 0;
    for (uint32_t i = 0; i < scene->goal_count; i++) {
        const SceneGoal *goal = &scene->goals[i];
        if (set_has(goal->species, me->fish->species) && goal->weight > 0) {
            RoughVec way = way_to(me, goal_point(me->world, i));
            longing.force = rvec_add(longing.force, goal_pull(me, way, goal->weight));
            greatest = vie_for_lure(&longing, way, goal->weight, greatest);
        }
    }

    Dwelling dwelling = nearest_home(me);
    if (dwelling.home) {
        Pressure pressure = home_pressure(me, &dwelling);
        longing.force = rvec_add(longing.force, reference_evade(me, pressure));
        longing.homesickness = reference_urgency(pressure);
        longing.doubtful |= dwelling.doubtful || rough_near(dwelling.outside, 0);
        if (dwelling.outside.value > 0) {
            vie_for_lure(&longing, dwelling.way, dwelling.home->weight, greatest);
        }
    }
    return longing;
}
