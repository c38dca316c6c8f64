// The reference as a backend: it keeps the fish, and rounds each result to the state's types.
#include "sim/backend.h"
#include "sim/reference.h"

#include <stdlib.h>

typedef struct {
    Backend backend;
    const Model *model;
    int threads;
    State now, next; // by slot
} AllPairs;

static Fish step_fish(const Scene *scene, const State *state, uint32_t index) {
    Fish fish = state->fish[index];
    ReferenceMove move = reference_move(scene, state, index);
    ReferenceFrame frame = reference_orient(scene, &fish, move.velocity);
    fish.motion.position = make_int3(move.position[0], move.position[1], move.position[2]);
    fish.motion.velocity = state_float3(move.velocity);
    fish.motion.tally = move.neighbors < TALLY_NEIGHBORS ? move.neighbors : TALLY_NEIGHBORS;
    fish.body = state_body(frame.orientation, frame.spin, frame.phase);
    return fish;
}

static void all_pairs_step(Backend *backend) {
    AllPairs *pairs = (AllPairs *)backend;
    pairs->now.step = pairs->model->step;
#pragma omp parallel for num_threads(pairs->threads)
    for (uint32_t i = 0; i < pairs->now.count; i++) {
        pairs->next.fish[i] = step_fish(&pairs->model->moment->now, &pairs->now, i);
    }
    State old = pairs->now;
    pairs->now = pairs->next;
    pairs->next = old;
}

static bool all_pairs_finish(Backend *backend, Totals *totals, ShoalError *error) {
    (void)backend, (void)error;
    *totals = (Totals){0};
    return true;
}

static void all_pairs_read(Backend *backend, Slotted fish) {
    const State *state = &((AllPairs *)backend)->now;
    for (uint32_t i = 0; i < state->count; i++) {
        fish.motion[i] = state->fish[i].motion;
        fish.body[i] = state->fish[i].body;
        fish.mind[i] = state->fish[i].mind;
    }
}

static void all_pairs_destroy(Backend *backend) {
    AllPairs *pairs = (AllPairs *)backend;
    state_free(&pairs->now);
    state_free(&pairs->next);
    free(pairs);
}

Backend *all_pairs_create(const Model *model, Slotted fish, int threads, ShoalError *error) {
    AllPairs *pairs = allocate(1, sizeof *pairs, error);
    if (!pairs) {
        return NULL;
    }
    pairs->backend = (Backend){all_pairs_step, all_pairs_finish, all_pairs_read, all_pairs_destroy};
    pairs->model = model;
    pairs->threads = threads;
    if (!state_allocate(&pairs->now, model->fish_count, error) ||
        !state_allocate(&pairs->next, model->fish_count, error)) {
        all_pairs_destroy(&pairs->backend);
        return NULL;
    }
    for (uint32_t species = 0; species < model->species_count; species++) {
        Slots slots = model->slots[species];
        for (uint32_t slot = slots.first; slot < slots.first + slots.count; slot++) {
            pairs->now.fish[slot] =
                (Fish){fish.motion[slot], fish.body[slot], fish.mind[slot], species};
        }
    }
    return &pairs->backend;
}
