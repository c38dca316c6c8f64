// "Neighbors", "Rules" and "Moving" of docs/model.md, in that page's order. A comment of one
// symbol gives a value's name there.
#include "sim/reference.h"

#include "sim/reference_math.h"

#include <stdlib.h>

#define OPEN_REACH (7 * 0x1p28) // E, in units
#define UNITS_PER_LENGTH 16384  // at least, along the shortest fish
#define SIGHT_TICKS 1024        // the sight is always less

#define GAZE_BITS 10
#define LEAST_GAZE_SPEED 0x1p-30 // m/s
#define CONE_STEPS 65536
#define SEEN_VELOCITY_STEPS 512  // each way from 0
#define SEEN_CRUISE_SPEEDS 4     // beyond this many, neighbors need not tell speeds apart
#define LEAST_SEEN_SPEED 0x1p-10 // m/s

#define MAX_SPEED_PER_USUAL 3 // for a species with no cruise speed
#define MAX_TEMPO_PER_STEP 0.25

#define SEPARATION_GAIN 3
#define MAX_PUSH 2
#define LEAST_ROOM 0.5 // ticks
#define ALIGNMENT_GAIN 3
#define COHESION_GAIN 0.75
#define WANDER_KNOT 65536 // clock counts from one knot to the next
#define WANDER_RATE 8192  // clock counts in one beat of the tempo
#define LEVELING_GAIN 0.25

#define LEAST_WALL_TURN_RATE 0.01 // radians a second
#define MARGIN_LENGTHS 15
#define MARGIN_TURNING_RADII 4
#define MAX_MARGIN 0.75      // of the way from a wall to the middle
#define SIDE_BIAS (1. / 64)  // picks a side for a fish that meets a wall head on
#define SIDE_AXIS_TILT 0.125 // so that a fish that swims straight up has a side too
#define WALL_TURN_GAIN 2
#define WALL_PUSH_GAIN 2
#define URGENCY_GAIN 2

#define MAX_BEND 1.5              // radians a step; short of the tangent's pole
#define DITHER_STRIDE 0x9e3779b9u // 2^32 over the golden ratio
#define DITHER_BITS 10

// ---- State ----

typedef struct {
    double unit;      // u, in meters
    int64_t reach[3]; // H, in units
    Vec freedom;      // F
    bool wraps;
} Water;

// One fish at one step, with all that follows from it and the scene alone.
typedef struct {
    const Fish *fish;
    const SceneSpecies *species;
    Water water;
    uint32_t seed;
    uint32_t step; // n
    double dt;
    FishTraits traits;
    int64_t position[3]; // P
    Vec velocity;        // v
    double speed;        // s
    Vec heading;         // h
    double turn_rate;    // omega, in radians a second
    double tempo;        // f, per second
    double unit_force;   // A, in m/s^2
} Swimmer;

static double power_of_two_above(double x) {
    int exponent;
    return frexp(x, &exponent) == 0.5 ? x : ldexp(1, exponent);
}

static Water water_of(const Scene *scene) {
    const SceneWorld *world = &scene->world;
    double shortest = scene->species[0].length;
    for (uint32_t i = 1; i < scene->species_count; i++) {
        shortest = fmin(shortest, scene->species[i].length);
    }
    double widest = vec_largest(vec_from(world->size));

    Water water = {
        .unit = power_of_two_above(fmax(shortest / UNITS_PER_LENGTH, widest / 2 / OPEN_REACH)),
        .freedom = {world->size[0] > 0, world->size[1] > 0, world->size[2] > 0},
        .wraps = world->walls == WALLS_WRAP,
    };
    for (int axis = 0; axis < 3; axis++) {
        if (world->size[axis] == 0) {
            water.reach[axis] = 0;
        } else if (world->walls == WALLS_OPEN) {
            water.reach[axis] = (int64_t)OPEN_REACH;
        } else {
            water.reach[axis] = (int64_t)fmax(1, floor(world->size[axis] / 2 / water.unit));
        }
    }
    return water;
}

static Vec velocity_of(const Fish *fish) {
    const Motion *motion = &fish->motion;
    return (Vec){(double)motion->velocity.x, (double)motion->velocity.y,
                 (double)motion->velocity.z};
}

// D(purpose).
static Vec draw_direction(const Swimmer *me, uint32_t purpose) {
    Vec draw = draw_vector(me->seed, me->fish->motion.id, me->step, purpose);
    return vec_unit(vec_mul(draw, me->water.freedom));
}

static Swimmer swimmer_of(const Scene *scene, const Fish *fish, uint32_t step) {
    const SceneSpecies *species = &scene->species[fish->species];
    Swimmer me = {
        .fish = fish,
        .species = species,
        .water = water_of(scene),
        .seed = scene->world.seed,
        .step = step,
        .dt = scene->world.time_step,
        .traits = draw_traits(scene, fish),
        .position = {fish->motion.position.x, fish->motion.position.y, fish->motion.position.z},
        .velocity = velocity_of(fish),
    };
    me.speed = vec_length(me.velocity);
    me.heading = me.speed < REST_SPEED ? draw_direction(&me, PURPOSE_WAKE) : vec_unit(me.velocity);
    me.turn_rate = to_radians(species->turn_rate) * me.traits.agility;

    double usual_speed = species->cruise_speed > 0 ? species->cruise_speed
                                                   : species->max_speed / MAX_SPEED_PER_USUAL; // C
    me.tempo = fmin(usual_speed / species->length, MAX_TEMPO_PER_STEP / me.dt);
    me.unit_force = usual_speed * me.tempo;
    return me;
}

// ---- Neighbors ----

// Offsets and gazes are integers of 11 bits. They are held in doubles, where every sum and
// product that decides who is a neighbor is exact.
typedef struct {
    double tick_units;    // 2^k
    double tick_rounding; // in units, added before the division by 2^k
    int64_t horizon;      // in units: a fish farther than this along any axis is out of sight
    double sight, room, alignment_radius, cohesion_radius; // in ticks
    Vec gaze;                                              // g
    double cone;                                           // K
    double velocity_scale;                                 // sigma
} Perception;

typedef struct {
    uint32_t neighbors, touching, aligning, cohering;
    bool coincident;  // whether a neighbor has d = 0
    Vec push;         // from those that are touching
    Vec velocity_sum; // of Vj - V, over those that are aligning
    Vec offset_sum;   // of d, over those that are cohering
} Surroundings;

static Vec gaze_of(Vec velocity) {
    int exponent;
    frexp(fmax(vec_largest(velocity), LEAST_GAZE_SPEED), &exponent);
    Vec scaled = vec_scale(velocity, ldexp(1, GAZE_BITS - exponent));
    return (Vec){trunc(scaled.x), trunc(scaled.y), trunc(scaled.z)};
}

static double cone_of(const SceneSpecies *species) {
    double c = cos(to_radians(species->field_of_view) / 2);
    double cone = round(CONE_STEPS * c * fabs(c)) / CONE_STEPS;
    // Doubling keeps rounding from deciding about a fish that is dead ahead or dead astern.
    return fabs(cone) == 1 ? 2 * cone : cone;
}

static double velocity_scale_of(const SceneSpecies *species) {
    double top = species->max_speed;
    if (species->cruise_speed > 0) {
        top = fmin(top, SEEN_CRUISE_SPEEDS * species->cruise_speed);
    }
    double fastest = fmax(top * (1 + species->variation), LEAST_SEEN_SPEED);
    return SEEN_VELOCITY_STEPS / power_of_two_above(fastest);
}

static Perception senses_of(const Swimmer *me) {
    const SceneSpecies *species = me->species;
    double sight =
        fmax(species->separation_radius, fmax(species->alignment_radius, species->cohesion_radius));
    double tick_units = 1;
    while (sight / (me->water.unit * tick_units) >= SIGHT_TICKS) {
        tick_units *= 2;
    }
    double tick = me->water.unit * tick_units;
    double room = fmin(species->separation_radius * me->traits.size, sight);

    return (Perception){
        .tick_units = tick_units,
        .tick_rounding = floor((tick_units - me->step % 2) / 2),
        .horizon = (int64_t)fmin(SIGHT_TICKS * tick_units, 2 * OPEN_REACH), // no offset is longer
        .sight = sight / tick,
        .room = fmax(room / tick, LEAST_ROOM),
        .alignment_radius = species->alignment_radius / tick,
        .cohesion_radius = species->cohesion_radius / tick,
        .gaze = gaze_of(me->velocity),
        .cone = cone_of(species),
        .velocity_scale = velocity_scale_of(species),
    };
}

// Finds d, or returns false for a fish that is surely out of sight, as nearly all are.
static bool find_offset(const Swimmer *me, const Perception *senses, const Fish *other,
                        Vec *offset) {
    const Motion *motion = &other->motion;
    int64_t position[3] = {motion->position.x, motion->position.y, motion->position.z};
    double ticks[3];
    for (int axis = 0; axis < 3; axis++) {
        int64_t reach = me->water.reach[axis];
        int64_t delta = position[axis] - me->position[axis];
        if (me->water.wraps && delta >= reach) {
            delta -= 2 * reach;
        } else if (me->water.wraps && delta < -reach) {
            delta += 2 * reach;
        }
        if (llabs(delta) > senses->horizon) {
            return false;
        }
        ticks[axis] = floor(((double)delta + senses->tick_rounding) / senses->tick_units);
    }
    *offset = vec_from(ticks);
    return true;
}

static bool is_within(Vec offset, double radius) {
    return radius > 0 && vec_dot(offset, offset) <= floor(radius * radius);
}

static double round_to_single(double x) {
    return (double)(float)x;
}

static bool is_in_view(const Perception *senses, Vec offset) {
    double ahead = vec_dot(offset, senses->gaze); // a
    double edge = round_to_single(senses->cone * vec_dot(senses->gaze, senses->gaze));
    return round_to_single(ahead * fabs(ahead)) >= round_to_single(edge * vec_dot(offset, offset));
}

// V.
static Vec seen_velocity(const Perception *senses, const Fish *fish) {
    const double most = SEEN_VELOCITY_STEPS - 1;
    Vec v = vec_scale(velocity_of(fish), senses->velocity_scale);
    return (Vec){clamp_to(round(v.x), -most, most), clamp_to(round(v.y), -most, most),
                 clamp_to(round(v.z), -most, most)};
}

static Surroundings look_around(const Swimmer *me, const Perception *senses, const State *state) {
    Surroundings around = {0};
    Vec own_velocity = seen_velocity(senses, me->fish);
    for (uint32_t j = 0; j < state->count; j++) {
        const Fish *other = &state->fish[j];
        Vec offset;
        if (other == me->fish || other->species != me->fish->species) {
            continue;
        }
        if (!find_offset(me, senses, other, &offset)) {
            continue;
        }
        if (!is_within(offset, senses->sight) || !is_in_view(senses, offset)) {
            continue;
        }

        around.neighbors++;
        double distance = vec_length(offset);
        if (distance == 0) {
            around.coincident = true;
        } else if (distance < senses->room) {
            double closeness = 1 - distance / senses->room;
            around.push = vec_sub(around.push, vec_scale(vec_unit(offset), closeness));
            around.touching++;
        }
        if (is_within(offset, senses->alignment_radius)) {
            Vec relative = vec_sub(seen_velocity(senses, other), own_velocity);
            around.velocity_sum = vec_add(around.velocity_sum, relative);
            around.aligning++;
        }
        if (is_within(offset, senses->cohesion_radius)) {
            around.offset_sum = vec_add(around.offset_sum, offset);
            around.cohering++;
        }
    }
    return around;
}

// ---- Rules: each gives an acceleration in m/s^2 ----

static Vec separation_force(const Swimmer *me, const Surroundings *around) {
    if (me->species->separation_radius == 0) {
        return VEC_ZERO;
    }
    Vec push = around->push;
    if (around->coincident) {
        push = vec_add(push, draw_direction(me, PURPOSE_PART));
    }
    double strength = me->species->separation * SEPARATION_GAIN * me->unit_force;
    return vec_scale(vec_limit(push, MAX_PUSH), strength);
}

static Vec alignment_force(const Swimmer *me, const Perception *senses,
                           const Surroundings *around) {
    if (around->aligning == 0) {
        return VEC_ZERO;
    }
    Vec mismatch = vec_scale(around->velocity_sum, 1 / (around->aligning * senses->velocity_scale));
    // A rate over 1 / dt would overshoot the neighbors' velocity.
    double rate = fmin(me->species->alignment * ALIGNMENT_GAIN * me->tempo, 1 / me->dt);
    return vec_scale(mismatch, rate);
}

static Vec cohesion_force(const Swimmer *me, const Perception *senses, const Surroundings *around) {
    if (around->cohering == 0) {
        return VEC_ZERO;
    }
    Vec center = vec_scale(around->offset_sum, 1.0 / around->cohering);
    double strength = me->species->cohesion * COHESION_GAIN * me->unit_force;
    return vec_scale(center, strength / fmax(senses->cohesion_radius, 1));
}

static Vec wander_force(const Swimmer *me) {
    uint32_t id = me->fish->motion.id;
    uint32_t rate = (uint32_t)round(WANDER_RATE * me->tempo * me->dt);
    uint32_t time = random_bits(me->seed, id, 0, PURPOSE_WANDER_CLOCK) + me->step * rate; // T
    // The next knot is read from the clock too, so that the noise is smooth where that wraps.
    Vec from = draw_vector(me->seed, id, time / WANDER_KNOT, PURPOSE_WANDER);
    Vec to = draw_vector(me->seed, id, (time + WANDER_KNOT) / WANDER_KNOT, PURPOSE_WANDER);
    double between = (double)(time % WANDER_KNOT) / WANDER_KNOT;
    return vec_scale(vec_lerp(from, to, eased(between)), me->species->wander * me->unit_force);
}

static Vec cruise_force(const Swimmer *me) {
    if (me->species->cruise_speed == 0) {
        return VEC_ZERO;
    }
    double shortfall = me->species->cruise_speed * me->traits.pace - me->speed;
    return vec_scale(me->heading, me->tempo * shortfall);
}

static Vec leveling_force(const Swimmer *me) {
    double rate = LEVELING_GAIN * me->tempo * me->species->vertical_damping;
    return (Vec){0, -rate * me->velocity.y, 0};
}

typedef struct {
    Vec force;
    double urgency; // from 0 to 1: how far the walls silence the school
    bool doubtful;
} Avoidance;

static Vec wall_pressure(const Swimmer *me, double turn_rate) {
    double unit = me->water.unit;
    double wanted_margin =
        MARGIN_LENGTHS * me->species->length + MARGIN_TURNING_RADII * me->speed / turn_rate;
    double pressure[3];
    for (int axis = 0; axis < 3; axis++) {
        double reach = (double)me->water.reach[axis];
        double position = (double)me->position[axis];
        double margin = fmin(wanted_margin, MAX_MARGIN * fmax(reach, 1) * unit);
        double depth = fmax(0, 1 - (reach - fabs(position)) * unit / margin);
        pressure[axis] = -sign_of(position) * depth * depth;
    }
    return vec_from(pressure);
}

// N.
static Vec side_axis(const Water *water) {
    Vec normal = vec_sub((Vec){1, 1, 1}, water->freedom);
    return vec_largest(normal) > 0 ? normal : (Vec){SIDE_AXIS_TILT, 1, 0};
}

static Avoidance wall_avoidance(const Swimmer *me) {
    if (me->water.wraps) {
        return (Avoidance){0};
    }
    double turn_rate = fmax(me->turn_rate, LEAST_WALL_TURN_RATE);
    Vec pressure = wall_pressure(me, turn_rate);
    Vec leaving = vec_mul(pressure, me->heading); // negative where the fish nears a wall
    double threat = fmax(0, -leaving.x) + fmax(0, -leaving.y) + fmax(0, -leaving.z);

    Vec side = vec_scale(vec_cross(side_axis(&me->water), me->heading), handedness(me->fish));
    Vec aside = vec_add(vec_across(pressure, me->heading), vec_scale(side, threat * SIDE_BIAS));
    Vec steer = vec_add(vec_scale(vec_unit(aside), WALL_TURN_GAIN * threat),
                        vec_scale(pressure, WALL_PUSH_GAIN));
    bool aside_matters = me->speed > 0 && threat > DOUBT_ABSOLUTE;
    return (Avoidance){
        .force = vec_scale(steer, me->speed * turn_rate),
        .urgency = fmin(URGENCY_GAIN * threat, 1),
        .doubtful = aside_matters && too_short(aside, vec_length(pressure)),
    };
}

// ---- Moving ----

typedef struct {
    Vec separation, alignment, cohesion, wander, cruise, leveling;
    Avoidance walls;
} Forces;

static Vec combine(const Swimmer *me, const Forces *forces) {
    Vec social = vec_add(vec_add(forces->separation, forces->alignment),
                         vec_add(forces->cohesion, forces->wander));
    social.y *= 1 - me->species->vertical_damping;
    Vec yielding = vec_scale(vec_add(social, forces->leveling), 1 - forces->walls.urgency);
    Vec force = vec_add(yielding, vec_add(forces->walls.force, forces->cruise));
    return vec_mul(force, me->water.freedom);
}

static double sum_of_lengths(const Forces *forces) {
    return vec_length(forces->separation) + vec_length(forces->alignment) +
           vec_length(forces->cohesion) + vec_length(forces->wander) + vec_length(forces->cruise) +
           vec_length(forces->leveling) + vec_length(forces->walls.force);
}

// v', from the step's force times dt.
static Vec next_velocity(const Swimmer *me, Vec impulse) {
    double pace = me->traits.pace;
    double speed = clamp_to(me->speed + vec_dot(impulse, me->heading),
                            me->species->min_speed * pace, me->species->max_speed * pace);
    Vec wanted_bend =
        vec_scale(vec_across(impulse, me->heading), 1 / fmax(fmax(me->speed, speed), REST_SPEED));
    Vec bend = vec_limit(wanted_bend, tan(fmin(me->turn_rate * me->dt, MAX_BEND)));
    return vec_scale(vec_unit(vec_add(me->heading, bend)), speed);
}

// P' on one axis. Whole numbers of units are exact in a double.
static int32_t next_coordinate(const Swimmer *me, int axis, double velocity) {
    double dither = ldexp((me->step * DITHER_STRIDE) >> (32 - DITHER_BITS), -DITHER_BITS);
    double stride = floor(fabs(velocity) * me->dt / me->water.unit + dither);
    double position = (double)me->position[axis] + sign_of(velocity) * stride;
    double reach = (double)me->water.reach[axis];
    if (me->water.wraps && reach > 0) {
        position -= 2 * reach * floor((position + reach) / (2 * reach));
    }
    return (int32_t)clamp_to(position, -reach, reach);
}

ReferenceMove reference_move(const Scene *scene, const State *state, uint32_t index) {
    Swimmer me = swimmer_of(scene, &state->fish[index], state->step);
    Perception senses = senses_of(&me);
    Surroundings around = look_around(&me, &senses, state);
    Forces forces = {
        .separation = separation_force(&me, &around),
        .alignment = alignment_force(&me, &senses, &around),
        .cohesion = cohesion_force(&me, &senses, &around),
        .wander = wander_force(&me),
        .cruise = cruise_force(&me),
        .leveling = leveling_force(&me),
        .walls = wall_avoidance(&me),
    };
    Vec impulse = vec_scale(combine(&me, &forces), me.dt);
    Vec velocity = next_velocity(&me, impulse);

    ReferenceMove move = {
        .neighbors = around.neighbors,
        .touching = around.touching,
        .effort = sum_of_lengths(&forces) * me.dt,
    };
    vec_store(velocity, move.velocity);
    for (int axis = 0; axis < 3; axis++) {
        move.position[axis] = next_coordinate(&me, axis, move.velocity[axis]);
    }
    move.doubtful = nearly_rest_speed(me.speed) || forces.walls.doubtful;
    return move;
}
