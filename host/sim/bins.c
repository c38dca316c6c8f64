#include "sim/bins.h"

#include "glsl/sim/grid.h"
#include "glsl/sim/neighbors.h"

#include <stdlib.h>
#include <string.h>

bool bins_allocate(Bins *bins, const Model *model, ShoalError *error) {
    const Layers *layers = &model->layers;
    bins->ranks = allocate(layers->entry_count, sizeof *bins->ranks, error);
    bins->bucket_start = allocate(layers->bucket_count + 1, sizeof *bins->bucket_start, error);
    bins->sampled = allocate(layers->counter_count, sizeof *bins->sampled, error);
    bins->source = allocate(layers->entry_count, sizeof *bins->source, error);
    size_t stride = (size_t)layers->entry_count + LANES;
    int *fields = allocate(4 * stride, sizeof *fields, error);
    if (fields) {
        bins->records = (Records){fields, fields + stride, fields + 2 * stride,
                                  (uint32_t *)fields + 3 * stride};
    }
    return bins->ranks && bins->bucket_start && bins->sampled && bins->source && fields;
}

void bins_free(Bins *bins) {
    free(bins->ranks);
    free(bins->bucket_start);
    free(bins->sampled);
    free(bins->source);
    free(bins->records.x);
}

static uint32_t take_number(uint32_t *counter) {
    uint32_t number = 0;
#pragma omp atomic capture
    number = (*counter)++;
    return number;
}

static void clear(Bins *bins, const Layers *layers) {
    memset(bins->bucket_start, 0, (layers->bucket_count + 1) * sizeof *bins->bucket_start);
    memset(bins->sampled, 0, layers->counter_count * sizeof *bins->sampled);
}

static void count(Bins *bins, const Model *model, uint32_t layer, Slotted fish) {
    const Grid grid = model->layers.grids[layer];
    const Slots slots = model->slots[model->layers.species[layer]];
#pragma omp for nowait
    for (uint32_t i = 0; i < slots.count; i++) {
        uint32_t bucket = bucket_of(grid, fish.motion[slots.first + i]);
        bins->ranks[grid.first_slot + i] = take_number(&bins->bucket_start[bucket]);
    }
}

static void scan(Bins *bins, const Layers *layers) {
    uint32_t total = 0;
    for (uint32_t bucket = 0; bucket <= layers->bucket_count; bucket++) {
        uint32_t size = bins->bucket_start[bucket];
        bins->bucket_start[bucket] = total;
        total += size;
    }
}

static void scatter(Bins *bins, const Model *model, uint32_t layer, Slotted fish) {
    const Grid grid = model->layers.grids[layer];
    const Slots slots = model->slots[model->layers.species[layer]];
    const Species *species = &model->species[model->layers.species[layer]];
#pragma omp for nowait
    for (uint32_t i = 0; i < slots.count; i++) {
        uint32_t from = slots.first + i;
        Motion motion = fish.motion[from];
        uint32_t bucket = bucket_of(grid, motion);
        uint32_t first = bins->bucket_start[bucket];
        uint32_t end = bins->bucket_start[bucket + 1];
        uint32_t slot = first + bins->ranks[grid.first_slot + i];
        if (end - first > grid.sample_size) {
            uint32_t *counters = &bins->sampled[sample_counter(grid, first)];
            slot = is_sampled(grid, species->tank.seed, motion.id, model->step, end - first)
                       ? first + take_number(&counters[0])
                       : end - 1 - take_number(&counters[1]);
        }
        bins->source[slot] = from;
        float alarm = model_uses(model, FEATURE_ALARM) ? fish.mind[from].alarm : 0;
        Record record = record_of(species->rules, motion, alarm);
        bins->records.x[slot] = record.position.x;
        bins->records.y[slot] = record.position.y;
        bins->records.z[slot] = record.position.z;
        bins->records.bearing[slot] = record.bearing;
    }
}

void bins_sort(Bins *bins, const Model *model, Slotted fish) {
#pragma omp single
    clear(bins, &model->layers);
    for (uint32_t layer = 0; layer < model->layers.count; layer++) {
        count(bins, model, layer, fish);
    }
#pragma omp barrier
#pragma omp single
    scan(bins, &model->layers);
    for (uint32_t layer = 0; layer < model->layers.count; layer++) {
        scatter(bins, model, layer, fish);
    }
#pragma omp barrier
}
