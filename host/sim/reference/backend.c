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
} ReferenceBackend;

static void all_own_step(Backend *backend) {
    ReferenceBackend *own = (ReferenceBackend *)backend;
    moment_seek(own->moment, own->model->step);
    reference_begin(own->reference, own->moment, &own->now, own->threads);
    uint64_t stopped = 0;
#pragma omp parallel for num_threads(own->threads) reduction(+ : stopped)
    for (uint32_t i = 0; i < own->now.count; i++) {
        own->next.fish[i] = reference_prediction(own->reference, i, NULL).fish;
        stopped += (own->next.fish[i].motion.flags & FLAG_STOPPED) != 0;
    }
    own->totals.stopped += stopped;
    State old = own->now;
    own->now = own->next;
    own->next = old;
}

static bool all_own_finish(Backend *backend, Totals *totals, ShoalError *error) {
    (void)error;
    *totals = ((ReferenceBackend *)backend)->totals;
    return true;
}

static void all_own_read(Backend *backend, Slots slots, FishArrays fish) {
    const Fish *own = ((ReferenceBackend *)backend)->now.fish + slots.first;
    for (uint32_t i = 0; i < slots.count; i++) {
        fish.motion[i] = own[i].motion;
        fish.body[i] = own[i].body;
        fish.behavior[i] = own[i].behavior;
    }
}

static void all_own_write(Backend *backend, Slots slots, FishArrays fish) {
    ReferenceBackend *own = (ReferenceBackend *)backend;
    const Slots *all = own->model->slots;
    uint32_t species = 0;
    while (slots.first >= all[species].first + all[species].count) {
        species++;
    }
    for (uint32_t i = 0; i < slots.count; i++) {
        own->now.fish[slots.first + i] =
            (Fish){fish.motion[i], fish.body[i], fish.behavior[i], species};
    }
}

static bool all_own_place(Backend *backend, const Fish *fish, ShoalError *error) {
    (void)error;
    const State *state = &((ReferenceBackend *)backend)->now;
    for (Fish *own = state->fish; own < state->fish + state->count; own++) {
        if (own->motion.id == fish->motion.id) {
            place_fish(&own->motion, &own->body, fish);
        }
    }
    return true;
}

static void all_own_destroy(Backend *backend) {
    ReferenceBackend *own = (ReferenceBackend *)backend;
    state_free(&own->now);
    state_free(&own->next);
    reference_destroy(own->reference);
    free(own->moment);
    free(own);
}

Backend *reference_backend_create(const Model *model, int threads, ShoalError *error) {
    ReferenceBackend *own = allocate(1, sizeof *own, error);
    if (!own) {
        return NULL;
    }
    own->backend = (Backend){all_own_step,  all_own_finish,  all_own_read,
                             all_own_write, all_own_destroy, .place = all_own_place};
    own->model = model;
    own->threads = threads;
    own->moment = moment_create(model->scene, model->step, error);
    own->reference = reference_create(model->fish_count, error);
    if (!own->moment || !own->reference || !state_allocate(&own->now, model->fish_count, error) ||
        !state_allocate(&own->next, model->fish_count, error)) {
        all_own_destroy(&own->backend);
        return NULL;
    }
    return &own->backend;
}
