#include "sim/migrate.h"

#include "sim/model/tank.h"
#include "sim/spawn.h"

#include "glsl/model/paths.h"

#include <math.h>
#include <string.h>

static bool is_same_line(const ScenePath *a, const ScenePath *b) {
    bool same = a->closed == b->closed && a->line.count == b->line.count;
    for (uint32_t i = 0; same && i < a->line.count; i++) {
        same = point_gap_squared(a->line.points[i], b->line.points[i]) == 0;
    }
    return same;
}

static uint32_t first_segment_of(const Scene *scene, const ScenePath *earlier) {
    uint32_t first = 0;
    for (const ScenePath *path = scene->paths; path < scene->paths + scene->path_count; path++) {
        if (strcmp(path->section.name, earlier->section.name) == 0 && is_same_line(path, earlier)) {
            return first;
        }
        first += path->line.count - 1;
    }
    return NO_SEGMENT;
}

SegmentMap migrate_segments(const Scene *scene, const Scene *earlier_scene) {
    SegmentMap map = {.changes = false};
    uint32_t number = 0;
    for (uint32_t i = 0; i < earlier_scene->path_count; i++) {
        const ScenePath *path = &earlier_scene->paths[i];
        uint32_t first = first_segment_of(scene, path);
        map.changes |= first != number;
        for (uint32_t k = 0; k + 1 < path->line.count; k++) {
            map.numbers[number++] = first == NO_SEGMENT ? NO_SEGMENT : first + k;
        }
    }
    while (number < MAX_SEGMENTS) {
        map.numbers[number++] = NO_SEGMENT;
    }
    return map;
}

void migrate_place(const SegmentMap *map, Motion *motion) {
    PathPlace place = unpack_place(place_in(motion->flags));
    uint32_t segment = map->numbers[place.segment];
    motion->flags =
        with_place(motion->flags, segment == NO_SEGMENT ? 0 : pack_place(segment, place.progress));
}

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
    if (fish_is_waiting(&fish) && from.time_step != to.time_step) {
        double steps = round(-fish.behavior.clock * (double)from.time_step / (double)to.time_step);
        fish.behavior.clock = -(int32_t)fmin(fmax(steps, 1), INT32_MAX);
    }
    return fish;
}

bool migrate_state(const Scene *scene, State *state, const Scene *earlier_scene, const Place *place,
                   ShoalError *error) {
    Tank from = tank_of(earlier_scene);
    Tank to = tank_of(scene);
    const SegmentMap segments = migrate_segments(scene, earlier_scene);
    int numbers[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < earlier_scene->species_count; i++) {
        numbers[i] = scene_find_species(scene, earlier_scene->species[i].section.name);
    }
    for (Fish *fish = state->fish; fish < state->fish + state->count; fish++) {
        double point[3];
        meters_of(fish, from, point);
        if (place && numbers[fish->species] < 0) {
            return REJECT(error, *place,
                          "it has fish of the species '%s', and %s has no such section",
                          earlier_scene->species[fish->species].section.name, scene->file);
        }
        if (place && !tank_holds(to, point)) {
            return REJECT(error, *place,
                          "fish %u, at %g %g %g, would be outside the tank; make world.size larger",
                          fish->motion.id, point[0], point[1], point[2]);
        }
        *fish = moved(*fish, from, to);
        migrate_place(&segments, &fish->motion);
        fish->species = (uint32_t)numbers[fish->species];
    }
    return true;
}

static bool keeps_count(const Scene *scene, uint32_t species, const Scene *earlier_scene) {
    int known = scene_find_species(earlier_scene, scene->species[species].section.name);
    return known >= 0 && earlier_scene->species[known].count == scene->species[species].count;
}

// Leaves in `kept` how many each species has.
static void drop_fish(const Scene *scene, State *state, const Scene *earlier_scene,
                      uint32_t kept[MAX_SPECIES]) {
    int numbers[MAX_SPECIES] = {0};
    bool keeps_all[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < earlier_scene->species_count; i++) {
        numbers[i] = scene_find_species(scene, earlier_scene->species[i].section.name);
        keeps_all[i] = numbers[i] >= 0 && keeps_count(scene, (uint32_t)numbers[i], earlier_scene);
    }
    uint32_t count = 0;
    for (const Fish *fish = state->fish; fish < state->fish + state->count; fish++) {
        int number = numbers[fish->species];
        if (keeps_all[fish->species] ||
            (number >= 0 && (fish_is_present(fish) || fish_is_waiting(fish)) &&
             kept[number] < scene->species[number].count)) {
            kept[number]++;
            state->fish[count++] = *fish;
        }
    }
    state->count = count;
}

bool migrate_fish(const Scene *scene, State *state, const Scene *earlier_scene, const Place *place,
                  uint64_t *next_id, ShoalError *error) {
    uint32_t kept[MAX_SPECIES] = {0};
    uint32_t missing[MAX_SPECIES] = {0};
    uint32_t total = 0;
    drop_fish(scene, state, earlier_scene, kept);
    for (uint32_t i = 0; i < scene->species_count; i++) {
        missing[i] = keeps_count(scene, i, earlier_scene) ? 0 : scene->species[i].count - kept[i];
        total += missing[i];
    }
    bool ok = migrate_state(scene, state, earlier_scene, place, error) &&
              ((*next_id + total <= UINT32_MAX + (uint64_t)1 && state->count + total <= MAX_FISH) ||
               FAIL(error, "a world holds %d fish at a time, and gives out 2^32 ids", MAX_FISH));
    if (!ok || total == 0) {
        return ok;
    }
    State spawned = {0};
    State all = {.step = state->step};
    ok = spawn_school(scene, &spawned, error) && state_allocate(&all, state->count + total, error);
    if (ok) {
        memcpy(all.fish, state->fish, state->count * sizeof(Fish));
        Fish *next = all.fish + state->count;
        for (uint32_t i = 0, end = 0; i < scene->species_count; i++) {
            end += scene->species[i].count;
            int32_t due = missing[i] ? spawned.fish[end - missing[i]].behavior.clock + 1 : 0;
            int32_t passed = max_int(due, -(int32_t)min_uint(state->step, INT32_MAX));
            for (uint32_t j = end - missing[i]; j < end; j++) {
                *next = spawned.fish[j];
                // Those that are added enter from now on, or after those that still wait.
                next->behavior.clock -= fish_is_waiting(next) ? passed : 0;
                next++->motion.id = (uint32_t)(*next_id)++;
            }
        }
        state_free(state);
        *state = all;
    }
    state_free(&spawned);
    return ok;
}
