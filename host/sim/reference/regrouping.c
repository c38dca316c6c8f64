// "Regrouping" of docs/model.md. It takes each fish of the sample by itself, with no table.
#include "sim/reference/stages.h"

#define LEVELS 2
#define STEPS 256 // to a cell
#define REGROUP_GAIN 0.35
#define FULL_PULL 6
#define ENOUGH_NEIGHBORS 40

static const double GAINS[LEVELS] = {4, 1};
static const uint32_t DRIFTS[3] = {7, 5, 11};

typedef struct {
    uint64_t scale[3];
    double period[3]; // cells
    double share;     // p
} Level;

static Level level_of(const Swimmer *me, double side) {
    Level level = {0};
    double units = fmax(side / me->domain->unit, 1024);
    double room = 1;
    for (int axis = 0; axis < 3; axis++) {
        double whole = 2 * vec_at(me->domain->reach, axis);
        bool repeats = me->domain->wraps && whole > 0;
        level.period[axis] = repeats ? fmax(round(whole / units), 4) : 1024;
        level.scale[axis] =
            (uint64_t)fmin(0x1p40 * (repeats ? level.period[axis] / whole : 1 / units), 0x1p31 - 1);
        room *= whole > 0 ? side / me->species->length : 1;
    }
    double count = me->constants->count;
    level.share = fmin(fmin(256 / fmin(count, room), 0x1p21 / count), 1);
    return level;
}

// c.
static double coordinate(const Swimmer *me, const Level *level, Vec position, int axis) {
    double reach = vec_at(me->domain->reach, axis);
    uint64_t steps = (uint64_t)(vec_at(position, axis) + reach) * level->scale[axis] >> 32;
    return reach > 0 ? (double)(steps + DRIFTS[axis] * me->world->step % STEPS) : STEPS / 2.0;
}

static double cell_number(double cell, double period) {
    return fmod(cell - period * floor(cell / period), 1024);
}

// Along one axis, over the two cells around the fish: the other's weight, and that times its
// offset.
typedef struct {
    double weight, moment, size;
} Blend;

static Blend blend_on(const Swimmer *me, const Level *level, Vec other, int axis) {
    double own = coordinate(me, level, me->position, axis);
    double theirs = coordinate(me, level, other, axis);
    Blend blend = {0};
    for (int corner = 0; corner < 2; corner++) {
        double cell = floor(own / STEPS - 0.5) + corner;
        if (cell_number(cell, level->period[axis]) ==
            cell_number(floor(theirs / STEPS), level->period[axis])) {
            double weight = 1 - fabs(cell + 0.5 - own / STEPS);
            double offset = cell + (fmod(theirs, STEPS) - own) / STEPS;
            blend = (Blend){blend.weight + weight, blend.moment + weight * offset,
                            blend.size + weight * fabs(offset)};
        }
    }
    return blend;
}

// m. The backends round each of eight cells' terms, which may cancel.
static ApproxVec way_to_centroid(const Swimmer *me, const Level *level) {
    Vec moment = VEC_ZERO;
    double mass = 0.125;
    double size = 0;
    for (const Member *other = me->constants->members; other < me->constants->members_end;
         other++) {
        uint32_t id = me->world->state->fish[other->index].motion.id;
        if (random_bits(me->world->scene->world.seed, id, 0, PURPOSE_COARSE) >
            floor(UINT32_MAX * level->share)) {
            continue;
        }
        Blend x = blend_on(me, level, vec_of_int3(other->position), 0);
        Blend y = blend_on(me, level, vec_of_int3(other->position), 1);
        Blend z = blend_on(me, level, vec_of_int3(other->position), 2);
        mass += x.weight * y.weight * z.weight;
        moment =
            vec_add(moment, (Vec){x.moment * y.weight * z.weight, x.weight * y.moment * z.weight,
                                  x.weight * y.weight * z.moment});
        size += vec_length((Vec){x.size * y.weight * z.weight, x.weight * y.size * z.weight,
                                 x.weight * y.weight * z.size});
    }
    return avec_times(avec_within(moment, ROUNDING * size),
                      approx_within(1 / mass, ROUNDING / mass));
}

// W.
static double greatest_path_weight(const Swimmer *me) {
    const Scene *scene = me->world->scene;
    double greatest = 0;
    for (uint32_t i = 0; i < scene->path_count; i++) {
        if (set_has(scene->paths[i].species, me->fish->species)) {
            greatest = fmax(greatest, scene->paths[i].weight);
        }
    }
    return greatest;
}

ApproxVec reference_regrouping(const Swimmer *me, uint32_t neighbors) {
    uint32_t most = me->species->max_neighbors;
    double enough = most > 0 ? fmin(most, ENOUGH_NEIGHBORS) : ENOUGH_NEIGHBORS;
    double exposure = clamp_to(1.25 * (1 - neighbors / enough), 0, 1);
    double gain = me->species->regroup * REGROUP_GAIN * me->constants->unit_force * exposure /
                  (1 + 9 * greatest_path_weight(me));
    ApproxVec pull = AVEC_ZERO;
    double side = me->species->sight_radius;
    for (int i = 0; i < LEVELS && gain > 0 && side > 0; i++) {
        Level level = level_of(me, side);
        ApproxVec way = avec_limit(avec_scale(way_to_centroid(me, &level), FULL_PULL), 1);
        pull = avec_add(pull, avec_scale(way, GAINS[i]));
        side /= 4;
    }
    return avec_scale(pull, gain);
}
