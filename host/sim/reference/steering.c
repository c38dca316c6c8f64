// "Steering" of docs/model.md.
#include "sim/reference/stages.h"

#define BURST_CRUISE_GAIN 3 // at full burst, speed is gained this much sooner again
#define MAX_TURN 1.5        // radians a step

// What a fish would do if it could turn as far as it liked.
typedef struct {
    Approx speed;        // s'
    ApproxVec direction; // w
} DesiredVelocity;

// force * (1 - share).
static ApproxVec yielding(ApproxVec force, Approx share) {
    return avec_times(force, approx_line(1, -1, share));
}

static ApproxVec combine(const Swimmer *me, const SteeringForces *forces) {
    ApproxVec schooling = forces->schooling.force;
    if (me->species->model == STEERS_COUZIN && vec_largest(schooling.value) == 0) {
        ApproxVec onward = avec_scale(me->heading, me->constants->unit_force);
        schooling = (ApproxVec){onward.value, onward.slack + schooling.slack};
    }
    ApproxVec social = avec_add(reference_damp(me, reference_add_listed_rules(me, schooling)),
                                reference_leveling(me));

    ApproxVec goals = avec_add(forces->attraction.force, forces->hunt.force);
    ApproxVec own = yielding(social, forces->attraction.home_urgency);
    own = avec_add(own, yielding(goals, forces->flight.fright));
    own = avec_add(own,
                   avec_add(avec_add(forces->avoiding, forces->flight.force), forces->dodge.force));
    own = avec_add(own, avec(vec_of_float3(forces_find(me->world->forces, me->fish->motion.id))));

    ApproxVec force = avec_add(yielding(own, reference_urgency(forces->solids)),
                               reference_evade(me, forces->solids));
    return avec_mul(force, me->domain->freedom);
}

// S.
static Approx wanted_speed(const Swimmer *me, Approx burst) {
    Speeds speeds = me->constants->speeds;
    return approx_scale(approx_line(speeds.cruise, speeds.most - speeds.cruise, burst), me->pace);
}

static DesiredVelocity reynolds_velocity(const Swimmer *me, ApproxVec force, Approx burst) {
    Speeds speeds = me->constants->speeds;
    ApproxVec cruise = AVEC_ZERO;
    if (speeds.cruise > 0) {
        Approx rate = approx_scale(approx_line(1, BURST_CRUISE_GAIN, burst), me->constants->tempo);
        Approx shortfall = approx_sub(wanted_speed(me, burst), approx(me->speed));
        cruise = avec_times(me->heading, approx_mul(rate, shortfall));
    }
    ApproxVec change = avec_scale(avec_add(force, cruise), me->dt);
    Approx speed = approx_clamp(approx_add(approx(me->speed), avec_dot(change, me->heading)),
                                speeds.least * me->pace, speeds.most * me->pace);

    double divisor = fmax(fmax(me->speed, speed.value), REST_SPEED);
    Approx inverse = approx_within(1 / divisor, speed.slack / (divisor * divisor));
    ApproxVec bend = avec_times(avec_across(change, me->heading), inverse);
    return (DesiredVelocity){speed, avec_unit(avec_add(me->heading, bend))};
}

static DesiredVelocity couzin_velocity(const Swimmer *me, ApproxVec force, Approx burst) {
    ApproxVec direction = avec_unit(force);
    if (vec_largest(force.value) == 0) {
        direction = (ApproxVec){me->heading.value, me->heading.slack + direction.slack};
    }
    return (DesiredVelocity){wanted_speed(me, burst), direction};
}

// Turns `from` toward `aside`, a unit vector at a right angle to it.
static ApproxVec turned_by(ApproxVec from, ApproxVec aside, double angle) {
    return avec_add(avec_scale(from, cos(angle)), avec_scale(aside, sin(angle)));
}

static ApproxVec with_noise(const Swimmer *me, ApproxVec direction) {
    if (me->species->turn_noise == 0) {
        return direction;
    }
    Vec draw = reference_vector_of(reference_bits(me, me->world->step, PURPOSE_NOISE_ANGLE));
    double angle = to_radians(me->species->turn_noise) * (draw.x + draw.y + draw.z);
    ApproxVec axis =
        is_planar(me->domain)
            ? (ApproxVec){me->side_axis, 0}
            : avec_unit(avec_cross(direction, reference_direction(me, PURPOSE_NOISE_AXIS)));
    return turned_by(direction, avec_cross(axis, direction), angle);
}

// h'.
static ApproxVec turn_toward(const Swimmer *me, ApproxVec direction) {
    double most = fmin(me->turn_rate * me->dt, MAX_TURN);  // theta
    ApproxVec aside = avec_across(direction, me->heading); // a
    Approx ahead = avec_dot(direction, me->heading);
    if (ahead.value > 0 && vec_length(aside.value) <= sin(most)) {
        return direction;
    }
    Approx off_behind = approx_add(avec_length(aside), approx_scale(ahead, BEHIND_SLOPE));
    ApproxVec way_round = avec_unit(off_behind.value < 0 ? me->side : aside);
    if (approx_near(off_behind, 0)) {
        way_round.slack = ANY_DIRECTION;
    }
    return turned_by(me->heading, way_round, most);
}

ApproxVec reference_steer(const Swimmer *me, const SteeringForces *forces) {
    ApproxVec force = combine(me, forces);
    Approx burst = forces->hunt.clock > 0 ? approx(1) : forces->alarm;
    DesiredVelocity desired = me->species->model == STEERS_COUZIN
                                  ? couzin_velocity(me, force, burst)
                                  : reynolds_velocity(me, force, burst);
    ApproxVec heading = turn_toward(me, with_noise(me, desired.direction));
    return avec_times(avec_unit(avec_mul(heading, me->domain->freedom)), desired.speed);
}
