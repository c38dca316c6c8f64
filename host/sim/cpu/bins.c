#include "sim/cpu/bins.h"

#include "glsl/model/grid.h"
#include "glsl/model/neighbors.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

bool bins_allocate(Bins *bins, const Model *model, int threads, ShoalError *error) {
    const Layers *layers = &model->layers;
    bins->ranks = allocate(layers->entry_count, sizeof *bins->ranks, error);
    bins->bucket_start = allocate(layers_table_size(layers), sizeof *bins->bucket_start, error);
    bins->source = allocate(layers->entry_count, sizeof *bins->source, error);
    bins->thread_sums = allocate((size_t)threads, sizeof *bins->thread_sums, error);
    bins->records = allocate((size_t)layers->entry_count + MAX_LANES, sizeof *bins->records, error);
    bins->rough_stride = (size_t)layers->entry_count + CHUNK_LENGTH;
    bins->rough = allocate(3 * bins->rough_stride, sizeof *bins->rough, error);
    return bins->ranks && bins->bucket_start && bins->source && bins->thread_sums &&
           bins->records && bins->rough;
}

size_t bins_bytes(const Model *model) {
    const Layers *layers = &model->layers;
    return layers->entry_count * (sizeof(Record) + 3 * sizeof(int16_t) + 2 * sizeof(uint32_t)) +
           layers_table_size(layers) * sizeof(uint32_t);
}

void bins_free(Bins *bins) {
    free(bins->ranks);
    free(bins->bucket_start);
    free(bins->source);
    free(bins->thread_sums);
    free(bins->records);
    free(bins->rough);
}

static uint32_t take_number(uint32_t *counter) {
    uint32_t number = 0;
#pragma omp atomic capture
    number = (*counter)++;
    return number;
}

// This thread's part of `count` things.
static Slots own_part(uint32_t count) {
    uint64_t thread = (uint64_t)omp_get_thread_num();
    uint64_t threads = (uint64_t)omp_get_num_threads();
    uint32_t first = (uint32_t)(count * thread / threads);
    return (Slots){first, (uint32_t)(count * (thread + 1) / threads) - first};
}

static void clear(uint32_t *counters, uint32_t count) {
    Slots part = own_part(count);
    memset(counters + part.first, 0, part.count * sizeof *counters);
}

static void count(Bins *bins, const Model *model, uint32_t layer, FishArrays fish) {
    const Grid grid = model->layers.grids[layer];
    const Slots slots = model->slots[model->layers.species[layer]];
#pragma omp for nowait
    for (uint32_t i = 0; i < slots.count; i++) {
        uint32_t bucket = bucket_of(grid, fish.motion[slots.first + i]);
        bins->ranks[grid.first_slot + i] = take_number(&bins->bucket_start[bucket]);
    }
}

static void scan(Bins *bins, const Layers *layers) {
    Slots part = own_part(layers->bucket_count + 1);
    uint32_t *buckets = bins->bucket_start + part.first;
    uint32_t total = 0;
    for (uint32_t i = 0; i < part.count; i++) {
        total += buckets[i];
    }
    bins->thread_sums[omp_get_thread_num()] = total;
#pragma omp barrier
    total = 0;
    for (int thread = 0; thread < omp_get_thread_num(); thread++) {
        total += bins->thread_sums[thread];
    }
    for (uint32_t i = 0; i < part.count; i++) {
        uint32_t size = buckets[i];
        buckets[i] = total;
        total += size;
    }
}

static void find_fullest_row(Bins *bins, const Layers *layers) {
    uint32_t fullest = 0;
    for (uint32_t layer = 0; layer < layers->count; layer++) {
        const Grid *grid = &layers->grids[layer];
        const uint32_t *starts = bins->bucket_start + grid->first_bucket;
        uint32_t buckets = grid->absent_bucket - grid->first_bucket;
        uint32_t cells = min_uint((uint32_t)(2 * grid->x.reach >> CELL_BITS) + 2, buckets);
        Slots part = own_part(isinf(layers->radii[layer]) ? 0 : buckets - cells + 1);
        for (size_t i = part.first; i < (size_t)part.first + part.count; i++) {
            fullest = (uint32_t)max_int((int)fullest, (int)(starts[i + cells] - starts[i]));
        }
        // A row may pass the table's end, and go on at its start.
        for (uint32_t before = 1; before < cells; before++) {
            uint32_t count =
                starts[buckets] - starts[buckets - before] + starts[cells - before] - starts[0];
            fullest = (uint32_t)max_int((int)fullest, (int)count);
        }
    }
#pragma omp critical(fullest_row)
    bins->fullest_row = (uint32_t)max_int((int)bins->fullest_row, (int)fullest);
}

static void scatter(Bins *bins, const Model *model, uint32_t layer, FishArrays fish) {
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
            uint32_t *counters = &bins->bucket_start[sample_counter(grid, first)];
            slot = is_sampled(grid, species->tank.seed, motion.id, model->step, end - first)
                       ? first + take_number(&counters[0])
                       : end - 1 - take_number(&counters[1]);
        }
        bins->source[slot] = from;
        float alarm = model_uses(model, FEATURE_ALARM) ? fish.behavior[from].alarm : 0;
        bins->records[slot] = record_of(species->rules, motion, alarm);
        bins->rough[slot] = (int16_t)(motion.position.x >> grid.rough_shift);
        bins->rough[slot + bins->rough_stride] = (int16_t)(motion.position.y >> grid.rough_shift);
        bins->rough[slot + 2 * bins->rough_stride] =
            (int16_t)(motion.position.z >> grid.rough_shift);
    }
}

void bins_sort(Bins *bins, const Model *model, FishArrays fish, Profile *profile) {
    clear(bins->bucket_start, layers_table_size(&model->layers));
    if (omp_get_thread_num() == 0) {
        bins->fullest_row = 0;
    }
#pragma omp barrier
    for (uint32_t layer = 0; layer < model->layers.count; layer++) {
        count(bins, model, layer, fish);
    }
#pragma omp barrier
    profile_lap(profile, "count");
    scan(bins, &model->layers);
#pragma omp barrier
    profile_lap(profile, "scan");
    find_fullest_row(bins, &model->layers);
    for (uint32_t layer = 0; layer < model->layers.count; layer++) {
        scatter(bins, model, layer, fish);
    }
#pragma omp barrier
    profile_lap(profile, "scatter");
}
