#include "sim/spawn.h"

#include "sim/emitter.h"
#include "sim/model/exact.h"
#include "sim/model/scenery.h"
#include "sim/model/tank.h"

#include "glsl/model/spawn.h"

#include <stdlib.h>
#include <string.h>

float3 spawn_velocity(const Scene *scene, Tank tank, const Fish *fish, double speed) {
    uint32_t id = fish->motion.id;
    return starting_velocity(tank, id, random_heading(tank, id), narrow(speed),
                             narrow(scene->species[fish->species].variation));
}

Body spawn_body(Tank tank, Motion motion) {
    return starting_body(tank, motion.id, course_of(tank, motion, 0).direction);
}

bool spawn_setting_create(SpawnSetting *setting, const Scene *scene, uint32_t step,
                          ShoalError *error) {
    *setting = (SpawnSetting){moment_create(scene, step, error),
                              allocate(1, sizeof(Scenery), error), tank_of(scene)};
    if (!setting->moment || !setting->scenery) {
        return false;
    }
    const Scene *now = &setting->moment->now;
    scenery_derive(setting->scenery, &setting->tank, now, now, step);
    scenery_derive_tubes(setting->scenery, setting->tank, now);
    spawner_derive_pieces(setting->scenery, setting->tank, now);
    return true;
}

void spawn_setting_free(SpawnSetting *setting) {
    free(setting->moment);
    free(setting->scenery);
}

Spawner spawn_setting_spawner(const SpawnSetting *setting, uint32_t species) {
    return spawner_at(setting->scenery, setting->tank, &setting->moment->now, species,
                      setting->moment->step);
}

bool spawn_reject(const Scene *scene, uint32_t species, Spawner spawner, ShoalError *error) {
    const SceneSpecies *described = &scene->species[species];
    if (spawner.tubes) {
        return REJECT(error, scene->paths[lowest_bit(spawner.tubes)].section.where,
                      "%s would start outside the tank or inside an obstacle; move the path, or "
                      "set spawn = off",
                      described->section.name);
    }
    return REJECT(error, section_location(&described->section, described->center),
                  "%s would start inside an obstacle; move its center, widen its spawn "
                  "volume, or set the obstacle's `scale` or `hollow`",
                  described->section.name);
}

// Whether a timed key could yet make room for a species that has none.
static bool may_get_room(const Scene *scene, uint32_t species) {
    bool may = scene_track(scene, scene->species[species].center).count > 0;
    for (size_t i = 0; i < scene->keyframe_count; i++) {
        const char *field = (const char *)scene + scene->keyframes[i].offset;
        may |= (field >= (const char *)scene->obstacles &&
                field < (const char *)(scene->obstacles + MAX_OBSTACLES)) ||
               (field >= (const char *)scene->paths &&
                field < (const char *)(scene->paths + MAX_PATHS));
    }
    return may;
}

// Some fish of one species, with ids that follow one another.
typedef struct {
    uint32_t species;
    uint32_t first_id, count;
    uint64_t last_turn; // of those that wait already, or 0
} Brood;

static bool place_all(const SpawnSetting *setting, SceneryRef env, Spawner spawner, Brood brood,
                      Fish *fish) {
    bool placed = true;
#pragma omp parallel for reduction(&& : placed)
    for (uint32_t i = 0; i < brood.count; i++) {
        Spawned spawned = spawn_fish(env, setting->tank, spawner, brood.first_id + i,
                                     setting->moment->step, 0, placed ? SPAWN_TRIES : 0);
        fish[i] = (Fish){spawned.motion, spawned.body, .species = brood.species};
        placed = fish_is_present(&fish[i]);
    }
    return placed;
}

// An emitter may be covered for a while, but one that is covered from the start and for good is a
// mistake.
static bool queue_all(const SpawnSetting *setting, SceneryRef env, Spawner spawner, Brood brood,
                      Fish *fish) {
    Fish waiting = emitter_waiting_fish(&setting->moment->now, brood.species);
    for (uint32_t i = 0; i < brood.count; i++) {
        fish[i] = waiting;
        fish[i].motion.id = brood.first_id + i;
        emitter_set_turn(&fish[i], brood.last_turn + (i + 1) * ONE_FISH);
    }
    return setting->moment->step > 0 || may_get_room(setting->moment->scene, brood.species) ||
           find_spot(env, setting->tank, spawner, true, brood.first_id, 0, 0, SPAWN_TRIES).found;
}

// Fills `fish` with those that are to be added to `state`.
static bool spawn_broods(const Scene *scene, const State *state, const uint32_t *counts,
                         uint32_t first_id, Fish *fish, ShoalError *error) {
    SpawnSetting setting;
    bool ok = spawn_setting_create(&setting, scene, state->step, error);
    float *samples = ok ? scenery_samples(scene, error) : NULL;
    ok = samples != NULL;
    for (uint32_t i = 0; ok && i < scene->species_count; i++) {
        SceneryRef env = {setting.scenery, samples};
        Spawner spawner = spawn_setting_spawner(&setting, i);
        Brood brood = {i, first_id, counts[i], counts[i] ? emitter_last_turn(state, i) : 0};
        ok = brood.count == 0 ||
             (species_emits(scene, &scene->species[i])
                  ? queue_all(&setting, env, spawner, brood, fish)
                  : place_all(&setting, env, spawner, brood, fish)) ||
             spawn_reject(scene, i, spawner, error);
        first_id += brood.count;
        fish += brood.count;
    }
    spawn_setting_free(&setting);
    free(samples);
    return ok;
}

bool spawn_school(const Scene *scene, State *state, ShoalError *error) {
    uint32_t counts[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < scene->species_count; i++) {
        counts[i] = scene->species[i].count;
    }
    state->step = 0;
    return state_allocate(state, (uint32_t)scene_fish_count(scene), error) &&
           spawn_broods(scene, &(State){0}, counts, 0, state->fish, error);
}

bool spawn_more(const Scene *scene, State *state, const uint32_t counts[MAX_SPECIES],
                uint64_t *next_id, ShoalError *error) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < scene->species_count; i++) {
        total += counts[i];
    }
    if (total == 0) {
        return true;
    }
    if (*next_id + total > UINT32_MAX + (uint64_t)1 || state->count + total > MAX_FISH) {
        return FAIL(error, "a world holds %d fish at a time, and gives out 2^32 ids", MAX_FISH);
    }
    State all = {.step = state->step};
    if (!state_allocate(&all, state->count + (uint32_t)total, error) ||
        !spawn_broods(scene, state, counts, (uint32_t)*next_id, all.fish + state->count, error)) {
        state_free(&all);
        return false;
    }
    memcpy(all.fish, state->fish, state->count * sizeof(Fish));
    state_free(state);
    *state = all;
    *next_id += total;
    return true;
}
