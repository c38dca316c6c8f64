// The cpu backend. Only the neighbor loop is written here; the rest of a fish's step is the
// source that the shaders run.
#include "sim/backend.h"
#include "sim/bins.h"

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

// Candidates in range wait here and are noticed together, so that neither loop has a branch
// that goes either way at random.
enum { BATCH_SIZE = 256 };

typedef struct {
    Glimpse glimpses[BATCH_SIZE];
    uint32_t velocities[BATCH_SIZE];
    uint32_t count;
} Batch;

FUNCTION Neighborhood notice_batch(Neighborhood near, Senses senses, Eye eye, Batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        near = notice(near, senses, eye, batch->glimpses[i], batch->velocities[i]);
    }
    batch->count = 0;
    return near;
}

// The twin of `search` in glsl/sim/search.glsl, which explains it.
static Search search(const Cpu *cpu, const Species *species, const Swimmer *fish, uint32_t slot,
                     bool sampling) {
    const Grid grid = species->grid;
    const Senses senses = species->senses;
    const Bins *bins = &cpu->bins;
    const Eye eye = eye_of(senses, *fish);
    const int3 at = grid_coordinates(grid, fish->position);
    const Interval rows = cells_within(grid.y, at.y, grid.y.reach);
    const Interval layers = cells_within(grid.z, at.z, grid.z.reach);

    Search found = {no_neighbors(), 0, false};
    Batch batch;
    batch.count = 0;
    for (int z = layers.first; z <= layers.last; z++) {
        for (int y = rows.first; y <= rows.last; y++) {
            Interval row = clip_row(grid, at, y, z);
            for (int x = row.first; x <= row.last;) {
                Span span = span_from(grid, fish->position, make_int3(x, y, z),
                                      sampling ? 1 : row.last - x + 1);
                x += span.cells;
                uint32_t first = bins->bucket_start[span.bucket];
                uint32_t size = bins->bucket_start[span.bucket + (uint32_t)span.cells] - first;
                uint32_t taken = size;
                if (sampling && size > SAMPLE_SIZE) {
                    taken = bins->sampled[sample_counter(first)];
                } else if (!sampling && found.candidates + size > grid.budget) {
                    taken = 0;
                }
                found.capped |= taken < size;
                found.candidates += taken;

                for (uint32_t i = first; i < first + taken; i++) {
                    Record record = bins->records[i];
                    Glimpse other = glimpse(
                        senses, eye,
                        offset_to(grid, cpu->model->folds, span.viewpoint, record.position));
                    batch.glimpses[batch.count] = other;
                    batch.velocities[batch.count] = record.velocity;
                    batch.count += (uint32_t)(in_range(senses, other) & (i != slot));
                    if (batch.count == BATCH_SIZE) {
                        found.near = notice_batch(found.near, senses, eye, &batch);
                    }
                }
            }
        }
    }
    found.near = notice_batch(found.near, senses, eye, &batch);
    return found;
}

// Returns whether the fish was crowded.
static bool swim(Cpu *cpu, const Species *species, uint32_t slot, uint32_t step) {
    uint32_t from = cpu->bins.source[slot];
    Swimmer fish = swimmer_from(species->tank, species->build, cpu->now.motion[from], step);
    Search found = search(cpu, species, &fish, slot, false);
    if (found.capped) {
        uint32_t spent = found.candidates;
        found = search(cpu, species, &fish, slot, true);
        found.candidates += spent;
    }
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
