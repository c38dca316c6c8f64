// The gpu backend: a step is compute dispatches and nothing else.
#include "sim/gpu.h"

#include "gl/scan.h"
#include "sim/grid_plan.h"

#include "glsl/sim/grid.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEP_NUMBER_LOCATION = 1 };

typedef struct {
    Backend backend;
    GlDevice *device;
    const Model *model;

    Program clear, count, scatter, swim, orient;
    Scan buckets; // each bucket's size, and once scanned, its first slot
    Buffer species;
    Buffer motions[2], bodies[2];
    int now; // which of each pair holds the latest state
    Buffer ranks, sampled, sources, records, totals;
} Gpu;

static void dispatch_fish(Gpu *gpu, Pass pass) {
    for (uint32_t i = 0; i < gpu->model->species_count; i++) {
        pass_select_record(pass, "SpeciesBlock", &gpu->species, i);
        pass_dispatch(pass, gpu->model->slots[i].first, gpu->model->slots[i].count);
    }
    pass_end(pass);
}

static void clear(Gpu *gpu, Buffer *counts) {
    Pass pass = PASS_BEGIN(gpu->device, &gpu->clear, {"Counts", counts, ACCESS_WRITE});
    pass_dispatch(pass, 0, (uint32_t)(counts->size / (4 * sizeof(uint32_t))));
    pass_end(pass);
}

// clang-format off
static void count(Gpu *gpu) {
    dispatch_fish(gpu, PASS_BEGIN(gpu->device, &gpu->count,
        {"SpeciesBlock", &gpu->species,           ACCESS_UNIFORM},
        {"Motions",      &gpu->motions[gpu->now], ACCESS_READ},
        {"BucketSizes",  &gpu->buckets.values[0], ACCESS_WRITE},
        {"Ranks",        &gpu->ranks,             ACCESS_WRITE}));
}

static void scatter(Gpu *gpu, uint32_t step) {
    Pass pass = PASS_BEGIN(gpu->device, &gpu->scatter,
        {"SpeciesBlock", &gpu->species,           ACCESS_UNIFORM},
        {"Motions",      &gpu->motions[gpu->now], ACCESS_READ},
        {"Ranks",        &gpu->ranks,             ACCESS_READ},
        {"BucketStarts", &gpu->buckets.values[0], ACCESS_READ},
        {"Sampled",      &gpu->sampled,           ACCESS_WRITE},
        {"Sources",      &gpu->sources,           ACCESS_WRITE},
        {"Records",      &gpu->records,           ACCESS_WRITE});
    glUniform1ui(STEP_NUMBER_LOCATION, step);
    dispatch_fish(gpu, pass);
}

static void swim(Gpu *gpu, uint32_t step) {
    Pass pass = PASS_BEGIN(gpu->device, &gpu->swim,
        {"SpeciesBlock",  &gpu->species,            ACCESS_UNIFORM},
        {"records",       &gpu->records,            ACCESS_TEXELS},
        {"bucket_starts", &gpu->buckets.values[0],  ACCESS_TEXELS},
        {"Sampled",       &gpu->sampled,            ACCESS_READ},
        {"Sources",       &gpu->sources,            ACCESS_READ},
        {"Motions",       &gpu->motions[gpu->now],  ACCESS_READ},
        {"NextMotions",   &gpu->motions[!gpu->now], ACCESS_WRITE},
        {"Totals",        &gpu->totals,             ACCESS_WRITE});
    glUniform1ui(STEP_NUMBER_LOCATION, step);
    dispatch_fish(gpu, pass);
}

static void orient(Gpu *gpu) {
    dispatch_fish(gpu, PASS_BEGIN(gpu->device, &gpu->orient,
        {"SpeciesBlock", &gpu->species,            ACCESS_UNIFORM},
        {"Sources",      &gpu->sources,            ACCESS_READ},
        {"NextMotions",  &gpu->motions[!gpu->now], ACCESS_READ},
        {"Bodies",       &gpu->bodies[gpu->now],   ACCESS_READ},
        {"NextBodies",   &gpu->bodies[!gpu->now],  ACCESS_WRITE}));
}
// clang-format on

static void gpu_step(Backend *backend, uint32_t step) {
    Gpu *gpu = (Gpu *)backend;
    clear(gpu, &gpu->sampled);
    clear(gpu, &gpu->buckets.values[0]);
    count(gpu);
    scan_run(&gpu->buckets, gpu->device);
    scatter(gpu, step);
    swim(gpu, step);
    orient(gpu);
    gpu->now = !gpu->now;
}

static bool gpu_finish(Backend *backend, uint64_t *crowded, ShoalError *error) {
    Gpu *gpu = (Gpu *)backend;
    Counters totals = {0};
    glFinish();
    buffer_download(gpu->device, &gpu->totals, sizeof totals, &totals);
    *crowded = (uint64_t)totals.crowded_high << 32 | totals.crowded_low;
    return gl_device_check(gpu->device, error) &&
           (!totals.loop_was_cut ||
            FAIL(error, "%s cut a neighbor search short, so the state is wrong; use --backend cpu",
                 gpu->device->name));
}

GpuFish gpu_fish(Backend *backend) {
    Gpu *gpu = (Gpu *)backend;
    return (GpuFish){&gpu->motions[gpu->now], &gpu->bodies[gpu->now]};
}

static void gpu_read(Backend *backend, Slotted fish) {
    Gpu *gpu = (Gpu *)backend;
    size_t fish_count = gpu->model->fish_count;
    buffer_download(gpu->device, &gpu->motions[gpu->now], fish_count * sizeof(Motion), fish.motion);
    buffer_download(gpu->device, &gpu->bodies[gpu->now], fish_count * sizeof(Body), fish.body);
}

static void gpu_destroy(Backend *backend) {
    Gpu *gpu = (Gpu *)backend;
    Program *programs[] = {&gpu->clear, &gpu->count, &gpu->scatter, &gpu->swim, &gpu->orient};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        program_destroy(programs[i]);
    }
    Buffer *buffers[] = {&gpu->species,   &gpu->motions[0], &gpu->motions[1], &gpu->bodies[0],
                         &gpu->bodies[1], &gpu->ranks,      &gpu->sampled,    &gpu->sources,
                         &gpu->records,   &gpu->totals};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_destroy(buffers[i]);
    }
    scan_destroy(&gpu->buckets);
    free(gpu);
}

static bool load_programs(Gpu *gpu, uint32_t group_size, ShoalError *error) {
    char defines[96];
    snprintf(defines, sizeof defines, "#define GROUP_SIZE %u\n#define FOLDS %s\n", group_size,
             gpu->model->folds ? "true" : "false");
    return program_load_compute(&gpu->clear, "sim/clear.comp", defines, error) &&
           program_load_compute(&gpu->count, "sim/count.comp", defines, error) &&
           program_load_compute(&gpu->scatter, "sim/scatter.comp", defines, error) &&
           program_load_compute(&gpu->swim, "sim/swim.comp", defines, error) &&
           program_load_compute(&gpu->orient, "sim/orient.comp", defines, error);
}

static void create_buffers(Gpu *gpu, Slotted fish) {
    GlDevice *device = gpu->device;
    const Model *model = gpu->model;
    size_t fish_count = model->fish_count;
    gpu->species = buffer_create_records(device, "species", model->species_count, sizeof(Species),
                                         model->species);
    for (int i = 0; i < 2; i++) {
        gpu->motions[i] =
            buffer_create(device, "motions", fish_count * sizeof(Motion), i ? NULL : fish.motion);
        gpu->bodies[i] =
            buffer_create(device, "bodies", fish_count * sizeof(Body), i ? NULL : fish.body);
        buffer_add_texture(&gpu->motions[i], GL_RGBA32UI);
        buffer_add_texture(&gpu->bodies[i], GL_RGBA32F);
    }
    gpu->ranks = buffer_create(device, "ranks", fish_count * sizeof(uint32_t), NULL);
    gpu->sampled = buffer_create(device, "sampled",
                                 sample_counter_count(model->fish_count) * sizeof(uint32_t), NULL);
    gpu->sources = buffer_create(device, "sources", fish_count * sizeof(uint32_t), NULL);
    gpu->records = buffer_create(device, "records", fish_count * sizeof(Record), NULL);
    gpu->totals = buffer_create(device, "totals", sizeof(Counters), &(Counters){0});
    buffer_add_texture(&gpu->records, GL_RGBA32UI);
    buffer_add_texture(&gpu->buckets.values[0], GL_R32UI);
}

Backend *gpu_create(const Model *model, Slotted fish, GlDevice *device, uint32_t group_size,
                    ShoalError *error) {
    Gpu *gpu = allocate(1, sizeof *gpu, error);
    if (!gpu) {
        return NULL;
    }
    gpu->backend = (Backend){gpu_step, gpu_finish, gpu_read, gpu_destroy};
    gpu->device = device;
    gpu->model = model;
    // One more entry than there are buckets gives the last one an end.
    if (load_programs(gpu, group_size, error) &&
        scan_create(&gpu->buckets, device, "buckets", model->bucket_count + 1, group_size, error)) {
        create_buffers(gpu, fish);
        if (gl_device_check(device, error)) {
            return &gpu->backend;
        }
    }
    gpu_destroy(&gpu->backend);
    return NULL;
}

uint32_t gpu_capacity(const GlDevice *device, uint32_t species_count) {
    uint64_t by_storage = device->limits.storage_block_bytes / sizeof(Motion);
    uint64_t by_texels = grid_capacity(device->limits.buffer_texels - 16, species_count);
    uint64_t most = by_storage < by_texels ? by_storage : by_texels;
    return most < MAX_FISH ? (uint32_t)most : MAX_FISH;
}

bool gpu_check_capacity(const GlDevice *device, const Scene *scene, uint64_t count,
                        ShoalError *error) {
    uint32_t most = gpu_capacity(device, scene->species_count);
    return count <= most ||
           FAIL(error, "%llu fish are too many for %s, which holds %u; use fewer, or --backend cpu",
                (unsigned long long)count, device->name, most);
}
