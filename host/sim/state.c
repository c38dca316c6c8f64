#include "sim/state.h"

#include "glsl/sim/swimmer.h"

#include <stdlib.h>
#include <string.h>

bool state_allocate(State *state, uint32_t count, ShoalError *error) {
    if (state->fish && state->count == count) {
        return true;
    }
    free(state->fish);
    state->fish = allocate(count, sizeof *state->fish, error);
    state->count = state->fish ? count : 0;
    return state->fish != NULL;
}

void state_free(State *state) {
    free(state->fish);
    *state = (State){0};
}

static int compare_ids(const void *a, const void *b) {
    uint32_t left = ((const Fish *)a)->motion.id;
    uint32_t right = ((const Fish *)b)->motion.id;
    return (left > right) - (left < right);
}

void state_sort(State *state) {
    qsort(state->fish, state->count, sizeof *state->fish, compare_ids);
}

const Fish *state_find(const State *state, uint32_t id) {
    return bsearch(&(Fish){.motion.id = id}, state->fish, state->count, sizeof *state->fish,
                   compare_ids);
}

static uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
    const unsigned char *bytes = data;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ bytes[i]) * 0x100000001b3;
    }
    return hash;
}

uint64_t state_checksum(const State *state) {
    uint64_t hash = hash_bytes(0xcbf29ce484222325, &state->step, sizeof state->step);
    for (uint32_t i = 0; i < state->count; i++) {
        // The rest of the tally tells how the grid did its job, which is no part of the model.
        Fish fish = state->fish[i];
        fish.motion.tally &= TALLY_NEIGHBORS | TALLY_ABSENT | TALLY_REMEMBERS;
        hash = hash_bytes(hash, &fish, sizeof fish);
    }
    return hash;
}

void state_counts(const State *state, uint32_t counts[MAX_SPECIES]) {
    memset(counts, 0, MAX_SPECIES * sizeof *counts);
    for (uint32_t i = 0; i < state->count; i++) {
        counts[state->fish[i].species]++;
    }
}

uint32_t state_present_count(const State *state) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->count; i++) {
        count += fish_is_present(&state->fish[i]);
    }
    return count;
}

uint64_t state_catch_count(const State *state) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < state->count; i++) {
        count += state->fish[i].mind.catches;
    }
    return count;
}

static double mean_of_tally(const State *state, int shift, uint32_t mask) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < state->count; i++) {
        total += state->fish[i].motion.tally >> shift & mask;
    }
    uint32_t present = state_present_count(state);
    return present ? (double)total / present : 0;
}

double state_mean_candidates(const State *state) {
    return mean_of_tally(state, TALLY_CANDIDATES_SHIFT, UINT32_MAX);
}

double state_mean_neighbors(const State *state) {
    return mean_of_tally(state, 0, TALLY_NEIGHBORS);
}

float3 state_float3(const double v[3]) {
    return flush3(make3((float)v[0], (float)v[1], (float)v[2]));
}

Body state_body(const double orientation[4], const double spin[3], double phase) {
    float3 q = state_float3(orientation);
    return (Body){make4(q.x, q.y, q.z, flush((float)orientation[3])), state_float3(spin),
                  (float)phase < 1 ? flush((float)phase) : 0};
}

double fish_length(const Scene *scene, const Fish *fish) {
    const SceneSpecies *species = &scene->species[fish->species];
    Traits traits = traits_of(scene->world.seed, fish->motion.id, (float)species->variation);
    return species->length * (double)traits.size;
}
