// What a device can hold.
#include "scene/files/bake.h"
#include "sim/gpu/gpu.h"
#include "sim/gpu/step.h"

size_t gpu_scenery_bytes(const Scene *scene) {
    return sizeof(Scenery) + (scene_sample_count(scene) + 1) * sizeof(float);
}

static uint64_t sum_of(const uint32_t *counts, uint32_t species_count) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < species_count; i++) {
        total += counts[i];
    }
    return total;
}

static bool fits(const GlDevice *device, const Scene *scene, const uint32_t *counts) {
    Layers layers;
    layers_plan(&layers, scene, counts);
    uint64_t fish = sum_of(counts, scene->species_count);
    uint64_t buckets = layers_table_size(&layers);
    uint64_t bytes = device->limits.storage_block_bytes;
    uint64_t texels = device->limits.buffer_texels;
    uint64_t memory = device->limits.memory_bytes;
    uint64_t record = gpu_records_need_buffer(layers.entry_count, fish) ? sizeof(Record) : 0;
    uint64_t least = fish * (2 * sizeof(Motion) + 2 * sizeof(Body) + sizeof(Steering)) +
                     layers.entry_count * (record + 3 * sizeof(uint32_t)) +
                     buckets * sizeof(uint32_t);
    return (memory == 0 || least <= memory) && fish * sizeof(Motion) <= bytes &&
           layers.entry_count * sizeof(Record) <= bytes && buckets * sizeof(uint32_t) <= bytes &&
           2 * fish <= texels && layers.entry_count <= texels && buckets <= texels;
}

// Bisects on the total, with the species in the same proportions.
static uint32_t max_that_fit(const GlDevice *device, const Scene *scene, const uint32_t *counts) {
    uint64_t total = sum_of(counts, scene->species_count);
    uint64_t low = 0;
    for (uint64_t high = total; low + 1 < high;) {
        uint64_t middle = (low + high) / 2;
        uint32_t fewer[MAX_SPECIES] = {0};
        for (uint32_t i = 0; i < scene->species_count; i++) {
            fewer[i] = (uint32_t)((counts[i] * middle + total - 1) / total);
        }
        *(fits(device, scene, fewer) ? &low : &high) = middle;
    }
    return (uint32_t)low;
}

uint32_t gpu_capacity(const GlDevice *device, const Scene *scene) {
    const uint32_t counts[MAX_SPECIES] = {MAX_FISH + 1};
    return max_that_fit(device, scene, counts);
}

static bool check_capacity(const GlDevice *device, const Scene *scene, const uint32_t *counts,
                           ShoalError *error) {
    if (gpu_scenery_bytes(scene) > device->limits.storage_block_bytes) {
        return FAIL(
            error,
            "the obstacles' fields take %zu MiB, and %s holds %llu MiB; lower `resolution`, "
            "or use --backend cpu",
            gpu_scenery_bytes(scene) >> 20, device->name,
            (unsigned long long)device->limits.storage_block_bytes >> 20);
    }
    return fits(device, scene, counts) ||
           FAIL(error, "%llu fish are too many for %s, which holds %u; use fewer, or --backend cpu",
                (unsigned long long)sum_of(counts, scene->species_count), device->name,
                max_that_fit(device, scene, counts));
}

bool gpu_check_capacity(const GlDevice *device, const Scene *scene, ShoalError *error) {
    uint32_t counts[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < scene->species_count; i++) {
        counts[i] = scene->species[i].count;
    }
    return check_capacity(device, scene, counts, error);
}

bool gpu_check_model(const GlDevice *device, const Model *model, ShoalError *error) {
    uint32_t counts[MAX_SPECIES] = {0};
    model_counts(model, counts);
    return check_capacity(device, model->scene, counts, error) &&
           (model->mark_quads <= device->limits.buffer_texels ||
            FAIL(error, "too many species react to one another for %s; use --backend cpu",
                 device->name));
}
