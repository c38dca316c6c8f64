// Everything here feeds the state, so it keeps to operations that give the same bits on every
// machine: +, -, *, /, square roots, and exact ones such as rounding to a whole number.
#include "sim/model.h"

#include "sim/grid_plan.h"

#include "glsl/sim/grid.h"

#include <math.h>

static const double RADIANS_PER_DEGREE = 3.14159265358979323846 / 180;

static const double UNITS_PER_LENGTH = 16384; // at most, and more than half as many
static const double OPEN_HALF_SIZE = 7 << 28; // units; leaves room for a step and a radius

// Tuned so that weights of 1 make a calm, cohesive school. Forces are in units of
// pace * tempo, and rates in units of tempo.
static const double SEPARATION_GAIN = 3;
static const double ALIGNMENT_GAIN = 3;
static const double COHESION_GAIN = 0.75;
static const double WANDER_GAIN = 1;
static const double WANDER_KNOTS = 0.125;
static const double CRUISE_GAIN = 1;
static const double LEVELING_GAIN = 0.25;

static const double MOST_SWING_RATE = 720;  // degrees a second
static const double STEEP_ROLL_SHARE = 0.1; // of roll_rate
static const double LEVEL_EASE_RATE = 8;    // a second, for a fish of the standard length
static const double VERTICAL_EASE_RATE = 1;
static const double IDLE_BEAT = 4.0 / 3;

static float narrow(double value) {
    return fabs(value) < (double)TINY ? 0.0F : (float)value;
}

// The least power of two that is at least `value`.
static double power_of_two_above(double value) {
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    return ldexp(1, fraction == 0.5 ? exponent - 1 : exponent);
}

// The Taylor series, for |angle| <= pi.
static double portable_cosine(double angle) {
    double sum = 1;
    for (int n = 30; n > 0; n -= 2) {
        sum = 1 - sum * angle * angle / (n * (n - 1));
    }
    return sum;
}

Tank model_tank(const Scene *scene) {
    const SceneWorld *world = &scene->world;
    double widest = fmax(world->size[0], fmax(world->size[1], world->size[2]));
    double unit = power_of_two_above(
        fmax(scene_shortest_length(scene) / UNITS_PER_LENGTH, widest / 2 / OPEN_HALF_SIZE));
    int half[3];
    for (int axis = 0; axis < 3; axis++) {
        bool open = world->walls == WALLS_OPEN && world->size[axis] > 0;
        half[axis] = (int)(open ? OPEN_HALF_SIZE : floor(world->size[axis] / 2 / unit));
        half[axis] = max_int(half[axis], world->size[axis] > 0);
    }
    return (Tank){
        .half_size = {half[0], half[1], half[2]},
        .wraps = world->walls == WALLS_WRAP,
        .freedom = {half[0] ? 1.0F : 0.0F, half[1] ? 1.0F : 0.0F, half[2] ? 1.0F : 0.0F},
        .unit = (float)unit,
        .time_step = (float)world->time_step,
        .units_per_speed = (float)(world->time_step / unit),
        .seed = world->seed,
    };
}

static float squared_threshold(double ticks) {
    return ticks > 0 ? (float)floor(ticks * ticks) : -1.0F;
}

static Senses derive_senses(const SceneSpecies *species, double unit) {
    double sight =
        fmax(species->separation_radius, fmax(species->alignment_radius, species->cohesion_radius));
    int shift = 0;
    while (sight / ldexp(unit, shift) >= 1024) {
        shift++;
    }
    double tick = ldexp(unit, shift);

    // Beyond -1 and 1, rounding cannot let a fish slip out of a full view or into an empty one.
    double edge = portable_cosine(species->field_of_view / 2 * RADIANS_PER_DEGREE);
    double cone = round(65536 * edge * fabs(edge)) / 65536;
    cone = fabs(cone) == 1 ? 2 * cone : cone;

    double top = species->max_speed;
    if (species->cruise_speed > 0) {
        top = fmin(top, 4 * species->cruise_speed);
    }
    top = fmax(top * (1 + species->variation), 1.0 / 1024);
    return (Senses){
        .shift = shift,
        .sight_squared = squared_threshold(sight / tick),
        .alignment_squared = squared_threshold(species->alignment_radius / tick),
        .cohesion_squared = squared_threshold(species->cohesion_radius / tick),
        .sight = narrow(sight / tick),
        .room = narrow(species->separation_radius / tick),
        .cone = (float)cone,
        .velocity_scale = (float)(512 / power_of_two_above(top)),
    };
}

static Rules derive_rules(const SceneSpecies *species, Senses senses, double unit, double step) {
    // With forces in these units, a school keeps its shapes whatever its size and speed.
    double pace = species->cruise_speed > 0 ? species->cruise_speed : species->max_speed / 3;
    double tempo = fmin(pace / species->length, 0.25 / step);
    double force = pace * tempo;

    double cohesion_ticks = fmax(species->cohesion_radius / ldexp(unit, senses.shift), 1);
    double alignment_rate = fmin(species->alignment * ALIGNMENT_GAIN * tempo, 1 / step);
    return (Rules){
        .separation = narrow(
            species->separation_radius > 0 ? species->separation * SEPARATION_GAIN * force : 0),
        .alignment = narrow(alignment_rate / (double)senses.velocity_scale),
        .cohesion = narrow(species->cohesion * COHESION_GAIN * force / cohesion_ticks),
        .wander = narrow(species->wander * WANDER_GAIN * force),
        .wander_rate = (uint32_t)round(65536 * WANDER_KNOTS * tempo * step),
        .cruise = narrow(species->cruise_speed > 0 ? CRUISE_GAIN * tempo : 0),
        .leveling = narrow(species->vertical_damping * LEVELING_GAIN * tempo),
        .vertical_share = narrow(1 - species->vertical_damping),
    };
}

// How much quicker than a fish of the standard length this one lives.
static double quickness(const SceneSpecies *species) {
    return sqrt(STANDARD_LENGTH / species->length);
}

static Build derive_build(const SceneSpecies *species) {
    return (Build){
        .fish_length = narrow(species->length),
        .variation = narrow(species->variation),
        .min_speed = narrow(species->min_speed),
        .cruise_speed = narrow(species->cruise_speed),
        .max_speed = narrow(species->max_speed),
        .turn_rate = narrow(species->turn_rate * RADIANS_PER_DEGREE),
        .idle_beat = narrow(IDLE_BEAT * quickness(species)),
    };
}

static float ease_per_step(const SceneSpecies *species, double rate, double step) {
    double share = rate * quickness(species) * step;
    return species->roll_smoothing ? narrow(share / (1 + share)) : 1.0F;
}

static float roll_per_step(const SceneSpecies *species, double share, double step) {
    double angle = species->roll_rate * share * step * RADIANS_PER_DEGREE;
    return species->roll_damping ? min_float(narrow(angle), PI_F) : PI_F;
}

static Poise derive_poise(const SceneSpecies *species, double step) {
    double turn = species->turn_rate * RADIANS_PER_DEGREE * step;
    return (Poise){
        .most_swing = narrow(MOST_SWING_RATE * RADIANS_PER_DEGREE * step),
        .blended_up = species->blended_up ? 1.0F : 0.0F,
        .level_roll = roll_per_step(species, 1, step),
        .vertical_roll = roll_per_step(species, STEEP_ROLL_SHARE, step),
        .level_ease = ease_per_step(species, LEVEL_EASE_RATE, step),
        .vertical_ease = ease_per_step(species, VERTICAL_EASE_RATE, step),
        .bank = narrow(species->banking * RADIANS_PER_DEGREE),
        .inverse_turn = narrow(1 / fmax(turn, 1.0 / 256)),
    };
}

void model_derive(Model *model, const Scene *scene, const State *state) {
    *model = (Model){.species_count = scene->species_count, .fish_count = state->count};
    for (uint32_t i = 0; i < state->count; i++) {
        model->slots[state->fish[i].species].count++;
    }
    Tank tank = model_tank(scene);
    double step = scene->world.time_step;
    uint32_t slot = 0;
    for (uint32_t i = 0; i < scene->species_count; i++) {
        const SceneSpecies *described = &scene->species[i];
        Species *species = &model->species[i];
        species->tank = tank;
        species->senses = derive_senses(described, (double)tank.unit);
        species->rules = derive_rules(described, species->senses, (double)tank.unit, step);
        species->build = derive_build(described);
        species->poise = derive_poise(described, step);
        species->grid =
            grid_plan(tank, species->senses, model->slots[i].count, &model->bucket_count);

        model->folds |= grid_folds(species->grid);
        model->slots[i].first = slot;
        slot += model->slots[i].count;
    }
}
