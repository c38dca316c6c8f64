// The cpu backend. Only binning and the neighbor loop are its own; the rest of a fish's step is
// the source that the shaders run.
#include "sim/backend.h"
#include "sim/cpu_search.h"

#include "glsl/sim/grid.h"
#include "glsl/sim/move.h"
#include "glsl/sim/orient.h"

#include <stdlib.h>

typedef struct {
    Backend backend;
    const Model *model;
    int threads;
    Slotted now, next;
    Bins bins;
    uint64_t crowded;
} Cpu;

// Returns whether the fish was crowded.
static bool swim(Cpu *cpu, const Species *species, uint32_t slot, uint32_t step) {
    uint32_t from = cpu->bins.source[slot];
    Swimmer fish = swimmer_from(species->tank, species->build, cpu->now.motion[from], step);
    Search found = cpu_search(&cpu->bins, species, &fish, slot);
    Motion motion = move(*species, fish, steer(*species, fish, found.near), pack_tally(found));
    cpu->next.motion[slot] = motion;
    cpu->next.body[slot] = orient(*species, cpu->now.body[from], motion);
    return found.capped;
}

static void cpu_step(Backend *backend, uint32_t step) {
    Cpu *cpu = (Cpu *)backend;
    const Model *model = cpu->model;
    uint64_t crowded = 0;
#pragma omp parallel num_threads(cpu->threads) reduction(+ : crowded)
    {
        bins_sort(&cpu->bins, model, cpu->now.motion, step);
        for (uint32_t i = 0; i < model->species_count; i++) {
            Slots slots = model->slots[i];
#pragma omp for schedule(dynamic, 128) nowait
            for (uint32_t slot = slots.first; slot < slots.first + slots.count; slot++) {
                crowded += swim(cpu, &model->species[i], slot, step);
            }
        }
    }
    cpu->crowded += crowded;
    Slotted old = cpu->now;
    cpu->now = cpu->next;
    cpu->next = old;
}

static bool cpu_finish(Backend *backend, uint64_t *crowded, ShoalError *error) {
    (void)error;
    *crowded = ((Cpu *)backend)->crowded;
    return true;
}

static void cpu_read(Backend *backend, Slotted fish) {
    Cpu *cpu = (Cpu *)backend;
    slotted_copy(fish, cpu->now, cpu->model->fish_count);
}

static void cpu_destroy(Backend *backend) {
    Cpu *cpu = (Cpu *)backend;
    bins_free(&cpu->bins);
    slotted_free(&cpu->now);
    slotted_free(&cpu->next);
    free(cpu);
}

Backend *cpu_create(const Model *model, Slotted fish, int threads, ShoalError *error) {
    Cpu *cpu = allocate(1, sizeof *cpu, error);
    if (!cpu) {
        return NULL;
    }
    cpu->backend = (Backend){cpu_step, cpu_finish, cpu_read, cpu_destroy};
    cpu->model = model;
    cpu->threads = threads;
    if (!slotted_allocate(&cpu->now, model->fish_count, error) ||
        !slotted_allocate(&cpu->next, model->fish_count, error) ||
        !bins_allocate(&cpu->bins, model, error)) {
        cpu_destroy(&cpu->backend);
        return NULL;
    }
    slotted_copy(cpu->now, fish, model->fish_count);
    return &cpu->backend;
}
