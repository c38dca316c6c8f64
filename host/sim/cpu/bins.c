#include "sim/cpu/bins.h"

#include <stdlib.h>

bool bins_allocate(Bins *bins, const Model *model, int threads, ShoalError *error) {
    const Layers *layers = &model->layers;
    bins->ranks = allocate(layers->entry_count, sizeof *bins->ranks, error);
    bins->bucket_start = allocate(layers_table_size(layers), sizeof *bins->bucket_start, error);
    bins->source = allocate(layers->entry_count, sizeof *bins->source, error);
    bins->thread_sums = allocate((size_t)threads, sizeof *bins->thread_sums, error);
    bins->records =
        allocate((size_t)layers->entry_count + LANES_AT_ONCE, sizeof *bins->records, error);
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
