// "Other species" of docs/model.md, up to "Hunting".
#include "sim/reference/stages.h"

#define AVOID_GAIN 3
#define FLEE_GAIN 5
#define FRIGHT_GAIN 3
#define DODGE_GAIN 2
#define DODGE_SHARPNESS 8 // an eighth of a radian off the track, a fish dodges all it can
#define ALARM_RISE 8      // in tempos

typedef struct {
    RoughVec push, velocities;
} Strangers;

// Each species is a search of its own, whose room is its sight.
static Strangers look_for(const Swimmer *me, SpeciesSet set, double sight) {
    Strangers strangers = {0};
    for (uint32_t species = 0; species < me->world->scene->species_count; species++) {
        if (species == me->fish->species || !set_has(set, species)) {
            continue;
        }
        Push push = {0};
        Search search = reference_search(me->world, me->index, species, sight, ALL_ROUND);
        while (reference_find(&search)) {
            reference_sum_push(&push, &search, sight);
            reference_sum_velocity(&strangers.velocities, &search);
        }
        strangers.push = rvec_add(strangers.push, reference_push(me, push));
    }
    return strangers;
}

RoughVec reference_avoiding(const Swimmer *me) {
    if (me->species->avoid == 0) {
        return RVEC_ZERO;
    }
    Strangers avoided = look_for(me, me->species->avoids, me->species->avoid_radius);
    return rvec_scale(rvec_limit(avoided.push, MAX_PUSH),
                      me->species->avoid * AVOID_GAIN * me->kind->unit_force);
}

Flight reference_fleeing(const Swimmer *me) {
    if (me->species->flee == 0) {
        return (Flight){0};
    }
    Strangers fled = look_for(me, me->species->flees, me->species->flee_radius);
    Rough fright = rough_sat(rough_scale(rvec_length(fled.push), FRIGHT_GAIN));
    RoughVec away = rvec_unit(fled.push);
    RoughVec track = rvec_unit(fled.velocities);

    Rough in_the_way = rough_positive(rvec_dot(away, track));
    RoughVec aside = rvec_limit(rvec_scale(rvec_across(away, track), DODGE_SHARPNESS), 1);
    RoughVec route =
        rvec_unit(rvec_add(away, rvec_times(aside, rough_scale(in_the_way, DODGE_GAIN))));
    double strength = me->species->flee * FLEE_GAIN * me->kind->unit_force;
    return (Flight){rvec_times(route, rough_scale(fright, strength)), fright};
}

Rough reference_alarm(const Swimmer *me, Rough fright, double heard) {
    double alarm = (double)me->fish->mind.alarm;
    Rough cause = rough_max(fright, rough(me->species->alarm_spread * heard / ALARM_LEVELS));
    double rise = fmin(ALARM_RISE * me->kind->tempo * me->dt, 1);
    double fall = me->dt / fmax(me->species->calm_time, me->dt);
    double next =
        cause.value > alarm ? lerp(alarm, cause.value, rise) : fmax(cause.value, alarm - fall);
    // The branches meet at cause = alarm, and neither moves faster than the cause does.
    return rough_within(next, cause.slack + ROUNDING * alarm);
}
