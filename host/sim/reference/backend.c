// The reference as a backend: it keeps the fish, and counts their hard stops.
#include "sim/backend.h"
#include "sim/reference/reference.h"

#include <stdlib.h>

typedef struct {
    Backend backend;
    const Model *model;
    Moment *moment; // its own, so that it takes nothing from the model but the step
    Reference *reference;
    int threads;
    Totals totals;
    State now, next; // by slot
} AllPairs;

static void all_pairs_step(Backend *backend) {
    AllPairs *pairs = (AllPairs *)backend;
    moment_seek(pairs->moment, pairs->model->step);
    reference_begin(pairs->reference, pairs->moment, &pairs->now, pairs->threads);
    uint64_t stopped = 0;
#pragma omp parallel for num_threads(pairs->threads) reduction(+ : stopped)
    for (uint32_t i = 0; i < pairs->now.count; i++) {
        pairs->next.fish[i] = reference_forecast(pairs->reference, i, NULL).fish;
        stopped += (pairs->next.fish[i].motion.tally & TALLY_STOPPED) != 0;
    }
    pairs->totals.stopped += stopped;
    State old = pairs->now;
    pairs->now = pairs->next;
    pairs->next = old;
}

static bool all_pairs_finish(Backend *backend, Totals *totals, ShoalError *error) {
    (void)error;
    *totals = ((AllPairs *)backend)->totals;
    return true;
}

static void all_pairs_read(Backend *backend, Slots slots, Slotted fish) {
    const Fish *own = ((AllPairs *)backend)->now.fish + slots.first;
    for (uint32_t i = 0; i < slots.count; i++) {
        fish.motion[i] = own[i].motion;
        fish.body[i] = own[i].body;
        fish.mind[i] = own[i].mind;
    }
}

static void all_pairs_write(Backend *backend, Slots slots, Slotted fish) {
    AllPairs *pairs = (AllPairs *)backend;
    const Slots *all = pairs->model->slots;
    uint32_t species = 0;
    while (slots.first >= all[species].first + all[species].count) {
        species++;
    }
    for (uint32_t i = 0; i < slots.count; i++) {
        pairs->now.fish[slots.first + i] =
            (Fish){fish.motion[i], fish.body[i], fish.mind[i], species};
    }
}

static bool all_pairs_place(Backend *backend, const Fish *fish, ShoalError *error) {
    (void)error;
    const State *state = &((AllPairs *)backend)->now;
    for (Fish *own = state->fish; own < state->fish + state->count; own++) {
        if (own->motion.id == fish->motion.id) {
            place_fish(&own->motion, &own->body, fish);
        }
    }
    return true;
}

static void all_pairs_destroy(Backend *backend) {
    AllPairs *pairs = (AllPairs *)backend;
    state_free(&pairs->now);
    state_free(&pairs->next);
    reference_destroy(pairs->reference);
    free(pairs->moment);
    free(pairs);
}

Backend *all_pairs_create(const Model *model, int threads, ShoalError *error) {
    AllPairs *pairs = allocate(1, sizeof *pairs, error);
    if (!pairs) {
        return NULL;
    }
    pairs->backend = (Backend){all_pairs_step,  all_pairs_finish,  all_pairs_read,
                               all_pairs_write, all_pairs_destroy, .place = all_pairs_place};
    pairs->model = model;
    pairs->threads = threads;
    pairs->moment = moment_create(model->scene, model->step, error);
    pairs->reference = reference_create(model->fish_count, error);
    if (!pairs->moment || !pairs->reference ||
        !state_allocate(&pairs->now, model->fish_count, error) ||
        !state_allocate(&pairs->next, model->fish_count, error)) {
        all_pairs_destroy(&pairs->backend);
        return NULL;
    }
    return &pairs->backend;
}
