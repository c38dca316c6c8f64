// Setting up the gpu backend, reading from it and tearing it down. Its step is in gpu_step.c.
#include "sim/gpu.h"

#include "scene/molds.h"
#include "sim/gpu_step.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *path;
    uint32_t feature; // without which it never runs; 0 if it always does
} STAGES[STAGE_KINDS] = {
    [STAGE_CLEAR] = {"sim/clear.comp", 0},
    [STAGE_COUNT] = {"sim/count.comp", 0},
    [STAGE_SCATTER] = {"sim/scatter.comp", 0},
    [STAGE_WATCH] = {"sim/watch.comp", FEATURE_WATCH},
    [STAGE_CLAIM] = {"sim/claim.comp", FEATURE_HUNTS},
    [STAGE_PICK] = {"sim/pick.comp", FEATURE_INTERVAL},
    [STAGE_SCHOOL] = {"sim/school.comp", 0},
    [STAGE_MOVE] = {"sim/move.comp", 0},
    [STAGE_ORIENT] = {"sim/orient.comp", 0},
};

static bool gpu_finish(Backend *backend, Totals *totals, ShoalError *error) {
    Gpu *gpu = (Gpu *)backend;
    Counters counters = {0};
    glFinish();
    buffer_download(gpu->device, &gpu->totals, sizeof counters, &counters);
    totals->crowded = (uint64_t)counters.crowded_high << 32 | counters.crowded_low;
    totals->stopped = (uint64_t)counters.stopped_high << 32 | counters.stopped_low;
    return gl_device_check(gpu->device, error) &&
           (!counters.loop_was_cut ||
            FAIL(error, "%s cut a shader's loop short, so the state is wrong; use --backend cpu",
                 gpu->device->name));
}

GpuFish gpu_fish(Backend *backend) {
    Gpu *gpu = (Gpu *)backend;
    return (GpuFish){&gpu->motions[gpu->now], &gpu->bodies[gpu->now]};
}

// One of `size` for each fish, if the scene uses the feature.
static size_t bytes_for(const Model *model, uint32_t feature, size_t size) {
    return model_uses(model, feature) ? model->fish_count * size : 0;
}

static void gpu_read(Backend *backend, Slotted fish) {
    Gpu *gpu = (Gpu *)backend;
    size_t fish_count = gpu->model->fish_count;
    buffer_download(gpu->device, &gpu->motions[gpu->now], fish_count * sizeof(Motion), fish.motion);
    buffer_download(gpu->device, &gpu->bodies[gpu->now], fish_count * sizeof(Body), fish.body);
    buffer_download(gpu->device, &gpu->minds[gpu->now],
                    bytes_for(gpu->model, FEATURE_MINDS, sizeof(Mind)), fish.mind);
}

static void gpu_destroy(Backend *backend) {
    Gpu *gpu = (Gpu *)backend;
    for (Stage stage = 0; stage < STAGE_KINDS; stage++) {
        program_destroy(&gpu->programs[stage]);
    }
    Buffer *buffers[] = {&gpu->species,    &gpu->grids,      &gpu->relations, &gpu->sea,
                         &gpu->motions[0], &gpu->motions[1], &gpu->bodies[0], &gpu->bodies[1],
                         &gpu->minds[0],   &gpu->minds[1],   &gpu->totals,    &gpu->ranks,
                         &gpu->sampled,    &gpu->sources,    &gpu->records,   &gpu->due_counts,
                         &gpu->steerings,  &gpu->alerts,     &gpu->quarries};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_destroy(buffers[i]);
    }
    scan_destroy(&gpu->buckets);
    free(gpu);
}

static bool load_programs(Gpu *gpu, uint32_t group_size, ShoalError *error) {
    char defines[96];
    snprintf(defines, sizeof defines, "#define GROUP_SIZE %u\n#define FEATURES %uu\n", group_size,
             gpu->model->features);
    bool loaded = true;
    for (Stage stage = 0; loaded && stage < STAGE_KINDS; stage++) {
        if (!STAGES[stage].feature || model_uses(gpu->model, STAGES[stage].feature)) {
            loaded =
                program_load_compute(&gpu->programs[stage], STAGES[stage].path, defines, error);
        }
    }
    return loaded;
}

static size_t sea_bytes(const Scene *scene) {
    return sizeof(Scenery) + (scene_sample_count(scene) + 1) * sizeof(float);
}

static void create_model_buffers(Gpu *gpu) {
    GlDevice *device = gpu->device;
    const Model *model = gpu->model;
    gpu->species = buffer_create_records(device, "species", model->species_count, sizeof(Species),
                                         model->species);
    gpu->grids = buffer_create_records(device, "grids", model->layers.count, sizeof(Grid),
                                       model->layers.grids);
    gpu->relations =
        buffer_create(device, "relations", model->relation_count * sizeof(Relation), NULL);
    gpu->sea = buffer_create(device, "sea", sea_bytes(model->scene), NULL);
    buffer_upload(device, &gpu->sea, sizeof(Scenery),
                  scene_sample_count(model->scene) * sizeof(float), model->samples);
    gpu_upload_model(gpu);
}

static void create_state_buffers(Gpu *gpu, Slotted fish) {
    GlDevice *device = gpu->device;
    size_t count = gpu->model->fish_count;
    size_t mind_bytes = bytes_for(gpu->model, FEATURE_MINDS, sizeof(Mind));
    for (int i = 0; i < 2; i++) {
        gpu->motions[i] =
            buffer_create(device, "motions", count * sizeof(Motion), i ? NULL : fish.motion);
        gpu->bodies[i] =
            buffer_create(device, "bodies", count * sizeof(Body), i ? NULL : fish.body);
        gpu->minds[i] = buffer_create(device, "minds", mind_bytes, i ? NULL : fish.mind);
        buffer_add_texture(&gpu->motions[i], GL_RGBA32UI);
        buffer_add_texture(&gpu->bodies[i], GL_RGBA32F);
    }
    gpu->totals = buffer_create(device, "totals", sizeof(Counters), &(Counters){0});
}

static void create_scratch_buffers(Gpu *gpu) {
    GlDevice *device = gpu->device;
    const Model *model = gpu->model;
    size_t entries = model->layers.entry_count;
    gpu->ranks = buffer_create(device, "ranks", entries * sizeof(uint32_t), NULL);
    gpu->sampled =
        buffer_create(device, "sampled", model->layers.counter_count * sizeof(uint32_t), NULL);
    gpu->sources = buffer_create(device, "sources", entries * sizeof(uint32_t), NULL);
    gpu->records = buffer_create(device, "records", entries * sizeof(Record), NULL);
    gpu->due_counts =
        buffer_create(device, "due counts", model->species_count * sizeof(uint32_t), NULL);
    gpu->steerings = buffer_create(device, "steerings", model->fish_count * sizeof(Steering), NULL);
    gpu->alerts =
        buffer_create(device, "alerts", bytes_for(model, FEATURE_WATCH, sizeof(Alert)), NULL);
    gpu->quarries = buffer_create(device, "quarries", model->hunter_count * sizeof(Quarry), NULL);
    buffer_add_texture(&gpu->buckets.values[0], GL_R32UI);
    buffer_add_texture(&gpu->sources, GL_R32UI);
    buffer_add_texture(&gpu->records, GL_RGBA32UI);
    buffer_add_texture(&gpu->steerings, GL_RGBA32UI);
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
    uint64_t buckets = (uint64_t)layers.bucket_count + 16; // the scan pads them
    uint64_t bytes = device->limits.storage_block_bytes;
    uint64_t texels = device->limits.buffer_texels;
    return fish * sizeof(Motion) <= bytes && layers.entry_count * sizeof(Record) <= bytes &&
           buckets * sizeof(uint32_t) <= bytes && 2 * fish <= texels &&
           layers.entry_count <= texels && buckets <= texels;
}

// Bisects on the total, with the species in the same proportions.
static uint32_t most_that_fit(const GlDevice *device, const Scene *scene, const uint32_t *counts) {
    uint64_t total = sum_of(counts, scene->species_count);
    uint64_t low = 0;
    for (uint64_t high = total; low + 1 < high;) {
        uint64_t middle = (low + high) / 2;
        uint32_t fewer[MAX_SPECIES];
        for (uint32_t i = 0; i < scene->species_count; i++) {
            fewer[i] = (uint32_t)((counts[i] * middle + total - 1) / total);
        }
        *(fits(device, scene, fewer) ? &low : &high) = middle;
    }
    return (uint32_t)low;
}

uint32_t gpu_capacity(const GlDevice *device, const Scene *scene) {
    const uint32_t counts[MAX_SPECIES] = {MAX_FISH + 1};
    return most_that_fit(device, scene, counts);
}

static bool check_capacity(const GlDevice *device, const Scene *scene, const uint32_t *counts,
                           ShoalError *error) {
    if (sea_bytes(scene) > device->limits.storage_block_bytes) {
        return FAIL(
            error,
            "the obstacles' fields take %zu MiB, and %s holds %llu MiB; lower `resolution`, "
            "or use --backend cpu",
            sea_bytes(scene) >> 20, device->name,
            (unsigned long long)device->limits.storage_block_bytes >> 20);
    }
    return fits(device, scene, counts) ||
           FAIL(error, "%llu fish are too many for %s, which holds %u; use fewer, or --backend cpu",
                (unsigned long long)sum_of(counts, scene->species_count), device->name,
                most_that_fit(device, scene, counts));
}

bool gpu_check_capacity(const GlDevice *device, const Scene *scene, ShoalError *error) {
    uint32_t counts[MAX_SPECIES];
    for (uint32_t i = 0; i < scene->species_count; i++) {
        counts[i] = scene->species[i].count;
    }
    return check_capacity(device, scene, counts, error);
}

Backend *gpu_create(const Model *model, Slotted fish, GlDevice *device, uint32_t group_size,
                    ShoalError *error) {
    uint32_t counts[MAX_SPECIES];
    for (uint32_t i = 0; i < model->species_count; i++) {
        counts[i] = model->slots[i].count;
    }
    Gpu *gpu = check_capacity(device, model->scene, counts, error) ? allocate(1, sizeof *gpu, error)
                                                                   : NULL;
    if (!gpu) {
        return NULL;
    }
    gpu->backend = (Backend){gpu_step, gpu_finish, gpu_read, gpu_destroy};
    gpu->device = device;
    gpu->model = model;
    // One more entry than there are buckets gives the last one an end.
    if (load_programs(gpu, group_size, error) &&
        scan_create(&gpu->buckets, device, "buckets", model->layers.bucket_count + 1, group_size,
                    error)) {
        create_model_buffers(gpu);
        create_state_buffers(gpu, fish);
        create_scratch_buffers(gpu);
        if (gl_device_check(device, error)) {
            return &gpu->backend;
        }
    }
    gpu_destroy(&gpu->backend);
    return NULL;
}
