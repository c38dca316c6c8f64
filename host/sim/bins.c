#include "sim/bins.h"

#include "glsl/sim/grid.h"
#include "glsl/sim/neighbors.h"

#include <stdlib.h>
#include <string.h>

bool bins_allocate(Bins *bins, const Model *model, ShoalError *error) {
    bins->ranks = allocate(model->fish_count, sizeof *bins->ranks, error);
    bins->bucket_start = allocate(model->bucket_count + 1, sizeof *bins->bucket_start, error);
    bins->sampled = allocate(sample_counter_count(model->fish_count), sizeof *bins->sampled, error);
    bins->source = allocate(model->fish_count, sizeof *bins->source, error);
    size_t stride = (size_t)model->fish_count + LANES;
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

static void clear(Bins *bins, const Model *model) {
    memset(bins->bucket_start, 0, (model->bucket_count + 1) * sizeof *bins->bucket_start);
    memset(bins->sampled, 0, sample_counter_count(model->fish_count) * sizeof *bins->sampled);
}

static void count(Bins *bins, const Species *species, Slots slots, const Motion *motion) {
#pragma omp for
    for (uint32_t slot = slots.first; slot < slots.first + slots.count; slot++) {
        uint32_t bucket = bucket_of(species->grid, motion[slot].position);
        bins->ranks[slot] = take_number(&bins->bucket_start[bucket]);
    }
}

static void scan(Bins *bins, const Model *model) {
    uint32_t total = 0;
    for (uint32_t bucket = 0; bucket <= model->bucket_count; bucket++) {
        uint32_t size = bins->bucket_start[bucket];
        bins->bucket_start[bucket] = total;
        total += size;
    }
}

static void scatter(Bins *bins, const Species *species, Slots slots, const Motion *motion,
                    uint32_t step) {
#pragma omp for
    for (uint32_t from = slots.first; from < slots.first + slots.count; from++) {
        uint32_t bucket = bucket_of(species->grid, motion[from].position);
        uint32_t first = bins->bucket_start[bucket];
        uint32_t end = bins->bucket_start[bucket + 1];
        uint32_t slot = first + bins->ranks[from];
        if (end - first > SAMPLE_SIZE) {
            uint32_t *counters = &bins->sampled[sample_counter(first)];
            slot = is_sampled(species->tank.seed, motion[from].id, step, end - first)
                       ? first + take_number(&counters[0])
                       : end - 1 - take_number(&counters[1]);
        }
        bins->source[slot] = from;
        Record record = record_of(species->senses, motion[from]);
        bins->records.x[slot] = record.position.x;
        bins->records.y[slot] = record.position.y;
        bins->records.z[slot] = record.position.z;
        bins->records.velocity[slot] = record.velocity;
    }
}

void bins_sort(Bins *bins, const Model *model, const Motion *motion, uint32_t step) {
#pragma omp single
    clear(bins, model);
    for (uint32_t i = 0; i < model->species_count; i++) {
        count(bins, &model->species[i], model->slots[i], motion);
    }
#pragma omp single
    scan(bins, model);
    for (uint32_t i = 0; i < model->species_count; i++) {
        scatter(bins, &model->species[i], model->slots[i], motion, step);
    }
}
