// "Steering" of docs/model.md.
#include "sim/reference/stages.h"

#define BURST_CRUISE_GAIN 3 // at full burst, speed is gained this much sooner again
#define MAX_TURN 1.5        // radians a step

// What a fish would do if it could turn as far as it liked.
typedef struct {
    Rough speed;        // s'
    RoughVec direction; // w
} Wish;

// force * (1 - share).
static RoughVec giving_way(RoughVec force, Rough share) {
    return rvec_times(force, rough_line(1, -1, share));
}

static RoughVec combine(const Swimmer *me, const Urges *urges) {
    RoughVec schooling = urges->schooling.force;
    if (me->species->model == STEERS_COUZIN && vec_largest(schooling.value) == 0) {
        RoughVec onward = rvec_scale(me->heading, me->kind->unit_force);
        schooling = (RoughVec){onward.value, onward.slack + schooling.slack};
    }
    RoughVec social = rvec_add(reference_damp(me, rvec_add(schooling, reference_wander(me))),
                               reference_leveling(me));

    RoughVec errands = rvec_add(urges->longing.force, urges->hunt.force);
    RoughVec own = giving_way(social, urges->longing.homesickness);
    own = rvec_add(own, giving_way(errands, urges->flight.fright));
    own = rvec_add(own, rvec_add(urges->avoiding, urges->flight.force));

    RoughVec force = rvec_add(giving_way(own, reference_urgency(urges->solids)),
                              reference_evade(me, urges->solids));
    return rvec_mul(force, me->water->freedom);
}

// S.
static Rough wanted_speed(const Swimmer *me, Rough burst) {
    Speeds speeds = me->kind->speeds;
    return rough_scale(rough_line(speeds.cruise, speeds.most - speeds.cruise, burst), me->pace);
}

static Wish reynolds_wish(const Swimmer *me, RoughVec force, Rough burst) {
    Speeds speeds = me->kind->speeds;
    RoughVec cruise = RVEC_ZERO;
    if (speeds.cruise > 0) {
        Rough rate = rough_scale(rough_line(1, BURST_CRUISE_GAIN, burst), me->kind->tempo);
        Rough shortfall = rough_sub(wanted_speed(me, burst), rough(me->speed));
        cruise = rvec_times(me->heading, rough_mul(rate, shortfall));
    }
    RoughVec change = rvec_scale(rvec_add(force, cruise), me->dt);
    Rough speed = rough_clamp(rough_add(rough(me->speed), rvec_dot(change, me->heading)),
                              speeds.least * me->pace, speeds.most * me->pace);

    double divisor = fmax(fmax(me->speed, speed.value), REST_SPEED);
    Rough inverse = rough_within(1 / divisor, speed.slack / (divisor * divisor));
    RoughVec bend = rvec_times(rvec_across(change, me->heading), inverse);
    return (Wish){speed, rvec_unit(rvec_add(me->heading, bend))};
}

static Wish couzin_wish(const Swimmer *me, RoughVec force, Rough burst) {
    RoughVec direction = rvec_unit(force);
    if (vec_largest(force.value) == 0) {
        direction = (RoughVec){me->heading.value, me->heading.slack + direction.slack};
    }
    return (Wish){wanted_speed(me, burst), direction};
}

// Turns `from` toward `aside`, a unit vector at a right angle to it.
static RoughVec turned_by(RoughVec from, RoughVec aside, double angle) {
    return rvec_add(rvec_scale(from, cos(angle)), rvec_scale(aside, sin(angle)));
}

static RoughVec with_noise(const Swimmer *me, RoughVec direction) {
    if (me->species->turn_noise == 0) {
        return direction;
    }
    Vec draw = reference_vector_of(reference_bits(me, me->world->step, PURPOSE_NOISE_ANGLE));
    double angle = to_radians(me->species->turn_noise) * (draw.x + draw.y + draw.z);
    RoughVec axis =
        is_planar(me->water)
            ? (RoughVec){me->side_axis, 0}
            : rvec_unit(rvec_cross(direction, reference_direction(me, PURPOSE_NOISE_AXIS)));
    return turned_by(direction, rvec_cross(axis, direction), angle);
}

// h'.
static RoughVec turn_toward(const Swimmer *me, RoughVec direction) {
    double most = fmin(me->turn_rate * me->dt, MAX_TURN); // theta
    RoughVec aside = rvec_across(direction, me->heading); // a
    Rough ahead = rvec_dot(direction, me->heading);
    if (ahead.value > 0 && vec_length(aside.value) <= sin(most)) {
        return direction;
    }
    Rough off_behind = rough_add(rvec_length(aside), rough_scale(ahead, BEHIND_SLOPE));
    RoughVec way_round = rvec_unit(off_behind.value < 0 ? me->side : aside);
    if (rough_near(off_behind, 0)) {
        way_round.slack = ANY_DIRECTION;
    }
    return turned_by(me->heading, way_round, most);
}

RoughVec reference_steer(const Swimmer *me, const Urges *urges) {
    RoughVec force = combine(me, urges);
    Rough burst = urges->hunt.clock > 0 ? rough(1) : urges->alarm;
    Wish wish = me->species->model == STEERS_COUZIN ? couzin_wish(me, force, burst)
                                                    : reynolds_wish(me, force, burst);
    RoughVec heading = turn_toward(me, with_noise(me, wish.direction));
    return rvec_times(rvec_unit(rvec_mul(heading, me->water->freedom)), wish.speed);
}
