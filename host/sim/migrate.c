#include "sim/migrate.h"

#include "sim/model/tank.h"
#include "sim/spawn.h"

#include "glsl/model/arithmetic.h"

static void meters_of(const Fish *fish, Tank tank, double point[3]) {
    point[0] = fish->motion.position.x * (double)tank.unit;
    point[1] = fish->motion.position.y * (double)tank.unit;
    point[2] = fish->motion.position.z * (double)tank.unit;
}

static Fish moved(Fish fish, Tank from, Tank to) {
    double point[3];
    meters_of(&fish, from, point);
    fish.motion.position = tank_inside(to, point);
    fish.motion.velocity = flush3(multiply3(fish.motion.velocity, to.freedom));
    return fish;
}

bool migrate_state(const Scene *scene, State *state, const Scene *earlier_scene, Place place,
                   ShoalError *error) {
    Tank from = tank_of(earlier_scene);
    Tank to = tank_of(scene);
    int numbers[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < earlier_scene->species_count; i++) {
        numbers[i] = scene_find_species(scene, earlier_scene->species[i].section.name);
    }
    for (Fish *fish = state->fish; fish < state->fish + state->count; fish++) {
        double point[3];
        meters_of(fish, from, point);
        if (numbers[fish->species] < 0) {
            return REJECT(error, place,
                          "it has fish of the species '%s', and %s has no such section",
                          earlier_scene->species[fish->species].section.name, scene->file);
        }
        if (!tank_holds(to, point)) {
            return REJECT(error, place,
                          "fish %u, at %g %g %g, would be outside the tank; make world.size larger",
                          fish->motion.id, point[0], point[1], point[2]);
        }
        *fish = moved(*fish, from, to);
        fish->species = (uint32_t)numbers[fish->species];
    }
    return true;
}

bool migrate_fish(const Scene *scene, State *state, const Scene *earlier_scene,
                  const State *earlier, ShoalError *error) {
    if (!spawn_school(scene, state, error)) {
        return false;
    }
    Tank from = tank_of(earlier_scene);
    Tank to = tank_of(scene);
    uint64_t next_id =
        earlier->count ? earlier->fish[earlier->count - 1].motion.id + (uint64_t)1 : 0;
    Fish *fish = state->fish;
    for (uint32_t species = 0; species < scene->species_count; species++) {
        int known = scene_find_species(earlier_scene, scene->species[species].section.name);
        const Fish *end = fish + scene->species[species].count;
        for (const Fish *old = earlier->fish; fish < end && old < earlier->fish + earlier->count;
             old++) {
            if ((int)old->species == known && fish_is_present(old)) {
                *fish = moved(*old, from, to);
                fish->motion.flags &= FLAG_NEIGHBORS;
                fish->behavior = (BehaviorState){0};
                fish++->species = species;
            }
        }
        while (fish < end) {
            fish++->motion.id = (uint32_t)next_id++;
        }
    }
    state->step = earlier->step;
    state_sort(state);
    return next_id <= UINT32_MAX + (uint64_t)1 ||
           FAIL(error, "there are no ids left for new fish; restart the scene");
}
