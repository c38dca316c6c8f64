// This keeps to the arithmetic that sim/model/exact.h describes.
#include "sim/emitter.h"

#include "sim/model/spawner.h"
#include "sim/model/tank.h"
#include "sim/spawn.h"

#include <math.h>

SpeciesSet emitter_species(const Scene *scene) {
    SpeciesSet emitters = 0;
    for (uint32_t i = 0; i < scene->species_count; i++) {
        emitters |= (SpeciesSet)species_emits(scene, &scene->species[i]) << i;
    }
    return emitters;
}

Fish emitter_waiting_fish(const Scene *scene, uint32_t species) {
    SpawnVolume volume = tank_spawn_volume(tank_of(scene), scene, &scene->species[species]);
    return (Fish){.motion = {.position = volume.center, .flags = FLAG_ABSENT},
                  .body.orientation = {0, 0, 0, 1},
                  .behavior.clock = -1,
                  .species = species};
}

static uint64_t turn_of(const Fish *fish) {
    return (uint64_t)(-1 - fish->behavior.clock) << 32 | fish->behavior.target;
}

void emitter_set_turn(Fish *fish, uint64_t turn) {
    fish->behavior.clock = -1 - (int32_t)(turn >> 32 < INT32_MAX ? turn >> 32 : INT32_MAX);
    fish->behavior.target = (uint32_t)turn;
}

uint64_t emitter_last_turn(const State *state, uint32_t species) {
    uint64_t last = 0;
    for (uint32_t i = 0; i < state->count; i++) {
        const Fish *fish = &state->fish[i];
        if (fish->species == species && fish_is_waiting(fish) && turn_of(fish) > last) {
            last = turn_of(fish);
        }
    }
    return last;
}

// How many fish the species' rate has called for since time 0.
static double called_for(const Scene *scene, uint32_t species, uint32_t step) {
    double time = fmax(scene_time(scene, step), 0);
    return scene_integral(scene, &scene->species[species].emit_rate, 0, time) * (1 + TIME_SLACK);
}

static bool can_vanish(const Scene *scene, uint32_t species) {
    SpeciesSet hunted = 0;
    for (uint32_t i = 0; i < scene->species_count; i++) {
        hunted |= scene_union(scene, &scene->species[i].hunts);
    }
    return set_has(hunted, species) &&
           scene_ever(scene, &scene->species[species].caught, CAUGHT_VANISHES);
}

// Fish that were eaten are in no table, and must not enter a second time.
static uint32_t count_waiting(const Scene *scene, uint32_t species, uint32_t step,
                              uint32_t present) {
    double entered = can_vanish(scene, species) ? floor(called_for(scene, species, step)) : 0;
    return (uint32_t)fmax(scene->species[species].count - fmax(entered, present), 0);
}

// In a run of the scene, the fish that wait have the last ids of their species.
static bool are_ids_free(const Scene *scene, const State *state, const uint32_t *waiting) {
    bool are_free = true;
    for (uint32_t i = 0, end = 0; i < scene->species_count; i++) {
        end += scene->species[i].count;
        for (uint32_t k = 0; waiting[i] > 0 && k < state->count; k++) {
            uint32_t id = state->fish[k].motion.id;
            are_free &= id < end - waiting[i] || id >= end;
        }
    }
    return are_free;
}

bool emitter_resume(const Scene *scene, State *state, uint64_t *next_id, ShoalError *error) {
    const SpeciesSet emitters = emitter_species(scene);
    uint32_t waiting[MAX_SPECIES];
    state_counts(state, waiting);
    for (uint32_t i = 0; i < scene->species_count; i++) {
        waiting[i] = set_has(emitters, i) ? count_waiting(scene, i, state->step, waiting[i]) : 0;
    }
    const bool keeps_ids = are_ids_free(scene, state, waiting);
    const uint32_t present = state->count;
    if (!spawn_more(scene, state, waiting, next_id, error)) {
        return false;
    }
    if (state->count == present) {
        return true;
    }
    Fish *fish = state->fish + present;
    for (uint32_t i = 0, end = 0; i < scene->species_count; i++) {
        end += scene->species[i].count;
        // The next fish is already on its way.
        double called = called_for(scene, i, state->step);
        uint64_t lead = (uint64_t)ceil((called - floor(called)) * (double)ONE_FISH);
        for (uint32_t id = end - waiting[i]; id < end; id++, fish++) {
            emitter_set_turn(fish, turn_of(fish) - lead);
            fish->motion.id = keeps_ids ? id : fish->motion.id;
        }
    }
    if (keeps_ids) {
        state_sort(state);
        *next_id = state->fish[state->count - 1].motion.id + (uint64_t)1;
    }
    return true;
}

bool emitter_recount(const Scene *scene, State *state, SpeciesSet species, uint64_t *next_id,
                     WarningHandler on_warning, ShoalError *error) {
    uint32_t entered[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < state->count; i++) {
        entered[state->fish[i].species] += !fish_is_waiting(&state->fish[i]);
    }
    uint32_t room[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < scene->species_count; i++) {
        const SceneSpecies *described = &scene->species[i];
        if (set_has(species, i) && described->count < entered[i]) {
            warn_at(on_warning, section_location(&described->section, &described->count),
                    "count is %u, but %u fish of %s have entered already, and they stay",
                    described->count, entered[i], described->section.name);
        } else if (set_has(species, i)) {
            room[i] = described->count - entered[i];
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->count; i++) {
        const Fish *fish = &state->fish[i];
        bool needs_room = set_has(species, fish->species) && fish_is_waiting(fish);
        if (!needs_room || room[fish->species] > 0) {
            room[fish->species] -= needs_room;
            state->fish[kept++] = *fish;
        }
    }
    state->count = kept;
    return spawn_more(scene, state, room, next_id, error);
}

// The fish wait one turn apart, and as long as they can without any of them entering late.
void emitter_convert_step_counts(const Scene *scene, State *state) {
    double quotas[MAX_SPECIES] = {0};
    double first_turns[MAX_SPECIES] = {0};
    uint64_t ranks[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < scene->species_count; i++) {
        quotas[i] = (double)spawner_quota(scene, i, state->step);
        first_turns[i] = (double)ONE_FISH;
    }
    for (const Fish *fish = state->fish; fish < state->fish + state->count; fish++) {
        if (fish_is_waiting(fish)) {
            double latest = -(double)fish->behavior.clock * quotas[fish->species];
            double first = latest - (double)(ranks[fish->species]++ * ONE_FISH);
            first_turns[fish->species] = fmax(fmin(first_turns[fish->species], first), 0);
        }
    }
    for (Fish *fish = state->fish + state->count; fish > state->fish;) {
        fish--;
        if (fish_is_waiting(fish)) {
            emitter_set_turn(fish, (uint64_t)first_turns[fish->species] +
                                       --ranks[fish->species] * ONE_FISH);
        }
    }
}
