#include "sim/carry.h"

#include "sim/spawn.h"
#include "sim/tank.h"

#include "glsl/sim/arithmetic.h"

static Fish moved(Fish fish, Tank from, Tank to) {
    int3 p = fish.motion.position;
    double unit = (double)from.unit;
    p = tank_position(to, (const double[]){p.x * unit, p.y * unit, p.z * unit});
    int3 half = to.half_size;
    fish.motion.position =
        make_int3(clamp_int(p.x, -half.x, half.x), clamp_int(p.y, -half.y, half.y),
                  clamp_int(p.z, -half.z, half.z));
    fish.motion.velocity = flush3(multiply3(fish.motion.velocity, to.freedom));
    fish.motion.tally &= TALLY_NEIGHBORS;
    fish.mind = (Mind){0};
    return fish;
}

bool carry_fish(const Scene *scene, State *state, const Scene *earlier_scene, const State *earlier,
                ShoalError *error) {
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
