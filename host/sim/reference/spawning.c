// "Spawning" of docs/model.md, as far as a step needs it.
#include "sim/reference/stages.h"

enum { RESPAWN_TRIES = 16 };

// In units.
typedef struct {
    Vec middle, low, high;
} SpawnBounds;

static bool has_ball(const SceneSpecies *species) {
    return section_has(&species->section, &species->spawn_radius);
}

// r, in meters.
static Vec spawn_volume_reach(const Swimmer *me) {
    const SceneSpecies *species = me->species;
    const SceneWorld *world = &me->world->scene->world;
    const Vec ones = {1, 1, 1};
    if (has_ball(species)) {
        return vec_scale(ones, species->spawn_radius);
    }
    if (section_has(&species->section, species->spawn_size)) {
        return vec_scale(vec_from(species->spawn_size), 0.5);
    }
    if (species->model == STEERS_DRIVEN) {
        uint64_t j = 0;
        while (j * j * j + 1 < species->count) {
            j++;
        }
        return vec_scale(ones, (double)j * species->length);
    }
    return world->walls == WALLS_OPEN ? vec_scale(vec_from(world->size), 0.5)
                                      : vec_scale(ones, HUGE_VAL);
}

static SpawnBounds spawn_volume_of(const Swimmer *me) {
    const Domain *domain = me->domain;
    Vec least = vec_scale(domain->reach, -1);
    Vec most = domain->wraps ? vec_sub(domain->reach, domain->freedom) : domain->reach;
    Vec center = vec_each(vec_divide(vec_from(me->species->center), domain->unit), round);
    Vec middle = vec_clamp(center, least, most);
    Vec reach = vec_each(vec_divide(spawn_volume_reach(me), domain->unit), floor);
    return (SpawnBounds){middle, vec_clamp(vec_sub(middle, reach), least, most),
                         vec_clamp(vec_add(middle, reach), least, most)};
}

static Vec draw_spot(const Swimmer *me, const SpawnBounds *spawn_volume, uint32_t try) {
    uint32_t seed = reference_bits(me, me->world->step + 1, PURPOSE_SPAWN_PLACE);
    double position[3];
    for (int axis = 0; axis < 3; axis++) {
        uint64_t bits = random_more(seed, 3 * try + (uint32_t)axis);
        double low = vec_at(spawn_volume->low, axis);
        uint64_t choices = (uint64_t)(vec_at(spawn_volume->high, axis) - low + 1);
        position[axis] = low + (double)(bits * choices >> 32);
    }
    return vec_from(position);
}

// Sets `found` and adds to `doubtful`.
static void try_spot(const Swimmer *me, const SpawnBounds *spawn_volume, Spot *spot) {
    spot->found = true;
    if (has_ball(me->species)) {
        Approx distance =
            avec_length(reference_way(me->domain, spawn_volume->middle, spot->position));
        spot->found = distance.value <= me->species->spawn_radius;
        spot->doubtful |= approx_near(distance, me->species->spawn_radius);
    }
    double clearance = CLEARANCE * me->species->length;
    for (uint32_t i = 0; spot->found && i < me->world->solid_count; i++) {
        const Solid *solid = &me->world->solids[i];
        ApproxVec x = reference_way(me->domain, solid->center, spot->position);
        Approx gap = reference_gap(solid, avec_turn_back(solid->rotation, x));
        spot->found = gap.value >= clearance;
        spot->doubtful |= approx_near(gap, clearance);
    }
}

Spot reference_respawn(const Swimmer *me) {
    SpawnBounds spawn_volume = spawn_volume_of(me);
    Spot spot = {0};
    for (uint32_t try = 0; !spot.found && try < RESPAWN_TRIES; try++) {
        spot.position = draw_spot(me, &spawn_volume, try);
        try_spot(me, &spawn_volume, &spot);
    }
    return spot;
}
