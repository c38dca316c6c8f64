// "Schooling" of docs/model.md.
#include "sim/reference/stages.h"

#define SEPARATION_GAIN 3
#define ALIGNMENT_GAIN 3
#define COHESION_GAIN 0.75
#define COHESION_RELIEF 3

typedef struct {
    Push push;
    uint32_t aligning, cohering;
    ApproxVec velocities; // of those that are aligning
    Vec offsets;          // of those that are cohering, in ticks
} ReynoldsSums;

typedef struct {
    uint32_t repelling;
    Push repulsion;
    ApproxVec orientation, attraction;
} ZoneSums;

typedef struct {
    uint32_t count;
    double heard;
    ReynoldsSums reynolds;
    ZoneSums zones;
} Neighbors;

static double search_radius(const SceneSpecies *species) {
    return fmax(species->separation_radius,
                fmax(species->alignment_radius, species->cohesion_radius));
}

// ---- The three rules ----

static void add_to_rules(const Swimmer *me, const Search *search, ReynoldsSums *sums) {
    const SceneSpecies *species = me->species;
    double room = fmin(species->separation_radius * me->size, search->radius);
    reference_sum_push(&sums->push, search, room);
    if (found_within(search, species->alignment_radius)) {
        reference_sum_velocity(&sums->velocities, search);
        sums->aligning++;
    }
    if (found_within(search, species->cohesion_radius)) {
        sums->offsets = vec_add(sums->offsets, search->offset);
        sums->cohering++;
    }
}

static ApproxVec separation(const Swimmer *me, const ReynoldsSums *sums) {
    if (me->species->separation_radius == 0) {
        return AVEC_ZERO;
    }
    return avec_scale(avec_limit(reference_push(me, sums->push), MAX_PUSH),
                      me->species->separation * SEPARATION_GAIN * me->constants->unit_force);
}

static ApproxVec alignment(const Swimmer *me, const ReynoldsSums *sums) {
    if (sums->aligning == 0) {
        return AVEC_ZERO;
    }
    // A higher rate, kept up until the fish is next scheduled, would overshoot the neighbors'
    // velocity.
    double rate = fmin(me->species->alignment * ALIGNMENT_GAIN * me->constants->tempo,
                       1 / (me->dt * (2 * me->species->rule_interval - 1)));
    ApproxVec mean = avec_scale(sums->velocities, 1.0 / sums->aligning);
    return avec_scale(avec_sub(mean, avec(reference_seen_velocity(me->world, me->fish))), rate);
}

static ApproxVec cohesion(const Swimmer *me, const ReynoldsSums *sums) {
    if (sums->cohering == 0) {
        return AVEC_ZERO;
    }
    double radius =
        me->species->cohesion_radius / reference_tick(me->domain, search_radius(me->species));
    ApproxVec mean = avec(vec_divide(sums->offsets, sums->cohering));
    double weight = me->species->cohesion / (1 + COHESION_RELIEF * me->species->regroup);
    return avec_scale(mean, weight * COHESION_GAIN * me->constants->unit_force / fmax(radius, 1));
}

// ---- Zones ----

static void add_to_zones(const Swimmer *me, const Search *search, ZoneSums *sums) {
    sums->repulsion.coincident |= vec_largest(search->offset) == 0;
    if (found_within(search, me->species->separation_radius)) {
        reference_sum_direction(&sums->repulsion.sum, search, -1);
        sums->repelling++;
    } else if (found_within(search, me->species->alignment_radius)) {
        reference_sum_velocity(&sums->orientation, search);
    } else {
        reference_sum_direction(&sums->attraction, search, 1);
    }
}

static ApproxVec zones(const Swimmer *me, const ZoneSums *sums) {
    ApproxVec wanted = sums->repelling > 0
                           ? reference_push(me, sums->repulsion)
                           : avec_add(avec_unit(sums->orientation), avec_unit(sums->attraction));
    return avec_scale(avec_unit(wanted), me->constants->unit_force);
}

// ---- Rule interval ----

static bool is_scheduled(const Swimmer *me) {
    return !(me->fish->motion.flags & FLAG_REMEMBERS) ||
           reference_bits(me, me->world->step, PURPOSE_SCHEDULE) <=
               floor(UINT32_MAX / me->species->rule_interval);
}

static double alarm_level(const Fish *fish) {
    return fmin(floor(ALARM_LEVELS * (double)fish->behavior.alarm), ALARM_LEVELS - 1);
}

// ---- The nearest neighbors ----

typedef struct {
    double distance_squared;
    uint32_t id;
} Order;

static bool comes_before(Order a, Order b) {
    return a.distance_squared < b.distance_squared ||
           (a.distance_squared == b.distance_squared && a.id < b.id);
}

static Order order_of(const Search *search) {
    return (Order){vec_dot(search->offset, search->offset), search->found->motion.id};
}

// Finds none of a species that is no schoolmate.
static Search search_for(const Swimmer *me, uint32_t species) {
    Search search = reference_search(me->world, me->index, species, search_radius(me->species),
                                     me->species->field_of_view);
    if (species != me->fish->species && !set_has(me->species->schools_with, species)) {
        search.next = search.end;
    }
    return search;
}

// By an insertion sort of all that are found.
static Order last_neighbor(const Swimmer *me) {
    Order nearest[MAX_NEAREST + 1];
    uint32_t most = me->species->max_neighbors;
    uint32_t count = 0;
    for (uint32_t species = 0; most > 0 && species < me->world->scene->species_count; species++) {
        for (Search search = search_for(me, species); reference_find(&search);) {
            uint32_t i = count;
            for (; i > 0 && comes_before(order_of(&search), nearest[i - 1]); i--) {
                nearest[i] = nearest[i - 1];
            }
            nearest[i] = order_of(&search);
            count += count < most;
        }
    }
    return count > 0 ? nearest[count - 1] : (Order){HUGE_VAL, 0};
}

static Neighbors look_around(const Swimmer *me) {
    Neighbors neighbors = {0};
    Order last = last_neighbor(me);
    for (uint32_t species = 0; species < me->world->scene->species_count; species++) {
        for (Search search = search_for(me, species); reference_find(&search);) {
            if (comes_before(last, order_of(&search))) {
                continue;
            }
            neighbors.count++;
            neighbors.heard = fmax(neighbors.heard, alarm_level(search.found));
            if (me->species->model == STEERS_COUZIN) {
                add_to_zones(me, &search, &neighbors.zones);
            } else {
                add_to_rules(me, &search, &neighbors.reynolds);
            }
        }
    }
    return neighbors;
}

Schooling reference_schooling(const Swimmer *me) {
    if (!is_scheduled(me)) {
        return (Schooling){.force = {vec_of_float3(me->fish->behavior.steering), 0},
                           .neighbors = fish_neighbors(me->fish)};
    }
    Neighbors neighbors = look_around(me);
    const ReynoldsSums *sums = &neighbors.reynolds;
    ApproxVec force =
        me->species->model == STEERS_COUZIN
            ? zones(me, &neighbors.zones)
            : avec_add(avec_add(separation(me, sums), alignment(me, sums)), cohesion(me, sums));
    return (Schooling){avec_add(force, reference_regrouping(me, neighbors.count)), neighbors.count,
                       neighbors.heard};
}
