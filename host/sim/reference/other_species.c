// "Other species" of docs/model.md, up to "Hunting".
#include "sim/reference/stages.h"

#define AVOID_GAIN 3
#define FLEE_GAIN 5
#define FRIGHT_GAIN 3
#define SWERVE_GAIN 2
#define SWERVE_SHARPNESS 8 // an eighth of a radian off the track, a fish swerves all it can
#define ALARM_RISE 8       // in tempos

typedef struct {
    ApproxVec push, velocities;
} OtherSpecies;

// Each species is a search of its own, whose room is its radius.
static OtherSpecies look_for(const Swimmer *me, SpeciesSet set, double radius) {
    OtherSpecies others = {0};
    for (uint32_t species = 0; species < me->world->scene->species_count; species++) {
        if (species == me->fish->species || !set_has(set, species)) {
            continue;
        }
        Push push = {0};
        Search search = reference_search(me->world, me->index, species, radius, ALL_ROUND);
        while (reference_find(&search)) {
            reference_sum_push(&push, &search, radius);
            reference_sum_velocity(&others.velocities, &search);
        }
        others.push = avec_add(others.push, reference_push(me, push));
    }
    return others;
}

ApproxVec reference_avoiding(const Swimmer *me) {
    if (me->species->avoid == 0) {
        return AVEC_ZERO;
    }
    OtherSpecies avoided = look_for(me, me->species->avoids, me->species->avoid_radius);
    return avec_scale(avec_limit(avoided.push, MAX_PUSH),
                      me->species->avoid * AVOID_GAIN * me->constants->unit_force);
}

static ApproxVec escape_route(const Swimmer *me, ApproxVec away, ApproxVec track) {
    double angle = to_radians(me->species->flee_angle);
    if (angle > 0) {
        ApproxVec rear = avec_limit(avec_scale(avec_across(track, away), -SWERVE_SHARPNESS), 1);
        return avec_unit(avec_add(avec_scale(away, cos(angle)), avec_scale(rear, sin(angle))));
    }
    Approx in_the_way = approx_positive(avec_dot(away, track));
    ApproxVec aside = avec_limit(avec_scale(avec_across(away, track), SWERVE_SHARPNESS), 1);
    return avec_unit(avec_add(away, avec_times(aside, approx_scale(in_the_way, SWERVE_GAIN))));
}

Flight reference_fleeing(const Swimmer *me) {
    if (me->species->flee == 0) {
        return (Flight){0};
    }
    OtherSpecies fled = look_for(me, me->species->flees, me->species->flee_radius);
    Approx fright = approx_sat(approx_scale(avec_length(fled.push), FRIGHT_GAIN));
    ApproxVec route = escape_route(me, avec_unit(fled.push), avec_unit(fled.velocities));
    double strength = me->species->flee * FLEE_GAIN * me->constants->unit_force;
    return (Flight){avec_times(route, approx_scale(fright, strength)), fright};
}

Approx reference_alarm(const Swimmer *me, Approx fright, double heard) {
    double alarm = (double)me->fish->behavior.alarm;
    Approx cause = approx_max(fright, approx(me->species->alarm_spread * heard / ALARM_LEVELS));
    double rise = fmin(ALARM_RISE * me->constants->tempo * me->dt, 1);
    double fall = me->dt / fmax(me->species->calm_time, me->dt);
    double next =
        cause.value > alarm ? lerp(alarm, cause.value, rise) : fmax(cause.value, alarm - fall);
    // The branches meet at cause = alarm, and neither moves faster than the cause does.
    return approx_within(next, cause.slack + ROUNDING * alarm);
}
