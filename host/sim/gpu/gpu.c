// Setting up the gpu backend, reading from it and tearing it down. Its step is in step.c.
#include "sim/gpu/gpu.h"

#include "scene/bake.h"
#include "sim/gpu/step.h"
#include "sim/gpu/tuner.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *path;
    uint32_t feature; // without which it never runs; 0 if it always does
} STAGES[STAGE_KINDS] = {
    [STAGE_CLEAR] = {"sim/clear.comp", 0},
    [STAGE_COUNT] = {"sim/count.comp", 0},
    [STAGE_SCATTER] = {"sim/scatter.comp", 0},
    [STAGE_CLAIM] = {"sim/claim.comp", FEATURE_HUNTS},
    [STAGE_SCHEDULE] = {"sim/schedule.comp", FEATURE_INTERVAL},
    [STAGE_NEAREST] = {"sim/nearest.comp", FEATURE_NEAREST},
    [STAGE_SIGHT] = {"sim/sight.comp", FEATURE_REGROUP},
    [STAGE_REGROUP] = {"sim/regroup.comp", FEATURE_REGROUP},
    [STAGE_MOVE] = {"sim/move.comp", 0},
    [STAGE_COLLIDE] = {"sim/collide.comp", FEATURE_OBSTACLES},
    [STAGE_FIND] = {"inspect/find.comp", 0},
    [STAGE_EXPLAIN] = {"inspect/explain.comp", 0},
    [STAGE_SAMPLE] = {"inspect/sample.comp", 0},
    [STAGE_PLACE] = {"sim/place.comp", 0},
    [STAGE_SPAWN] = {"sim/spawn.comp", 0},
};

static void gpu_step(Backend *backend) {
    Gpu *gpu = (Gpu *)backend;
    if (gpu->is_broken) {
        return;
    }
    gpu_sort(gpu);
    if (gpu->tuner) {
        tuner_sense(gpu);
    } else {
        gpu_sense(gpu, &gpu->search);
    }
    gpu_move(gpu);
    // A watchdog may time all that is submitted at once, and many steps may follow one another.
    glFlush();
}

static bool take_counters(Gpu *gpu, Counters counters, Totals *totals, ShoalError *error) {
    totals->crowded = (uint64_t)counters.crowded_high << 32 | counters.crowded_low;
    totals->stopped = (uint64_t)counters.stopped_high << 32 | counters.stopped_low;
    return gl_device_check(gpu->device, error) &&
           (!gpu->is_broken ||
            FAIL(error, "%s could not take the changed scene; restart it", gpu->device->name)) &&
           (!counters.loop_was_cut ||
            FAIL(error, "%s cut a shader's loop short, so the state is wrong; use --backend cpu",
                 gpu->device->name));
}

static bool gpu_finish(Backend *backend, Totals *totals, ShoalError *error) {
    Gpu *gpu = (Gpu *)backend;
    Counters counters = {0};
    glFinish();
    readback_cancel(&gpu->totals_readback);
    buffer_download(gpu->device, &gpu->totals, 0, sizeof counters, &counters);
    return take_counters(gpu, counters, totals, error);
}

bool gpu_poll_totals(Backend *backend, Totals *totals, ShoalError *error) {
    Gpu *gpu = (Gpu *)backend;
    Counters counters = {0};
    bool arrived = readback_collect(&gpu->totals_readback, &counters);
    if (!readback_is_pending(&gpu->totals_readback)) {
        readback_request(&gpu->totals_readback, gpu->device, &gpu->totals, sizeof counters);
    }
    return !arrived || take_counters(gpu, counters, totals, error);
}

bool gpu_use_search(Backend *backend, SearchChoice choice, ShoalError *error) {
    Gpu *gpu = (Gpu *)backend;
    GpuSearch search;
    if (!gpu_search_load(&search, gpu->device, gpu->model, choice, error)) {
        return false;
    }
    tuner_stop(gpu);
    gpu_search_destroy(&gpu->search);
    gpu->search = search;
    backend->tuning = (Tuning){.search = choice};
    return true;
}

GpuFish gpu_fish(Backend *backend) {
    Gpu *gpu = (Gpu *)backend;
    return (GpuFish){&gpu->motions[gpu->now], &gpu->bodies[gpu->now]};
}

void gpu_lend_fish(Backend *backend, unsigned *motions, unsigned *bodies) {
    Gpu *gpu = (Gpu *)backend;
    *motions = buffer_lend(gpu->device, &gpu->motions[gpu->now]);
    *bodies = buffer_lend(gpu->device, &gpu->bodies[gpu->now]);
}

// One of `size` for each fish, if the scene uses the feature.
static size_t bytes_for(const Model *model, uint32_t feature, size_t size) {
    return model_uses(model, feature) ? model->fish_count * size : 0;
}

static void gpu_read(Backend *backend, Slots slots, FishArrays fish) {
    Gpu *gpu = (Gpu *)backend;
    buffer_download(gpu->device, &gpu->motions[gpu->now], slots.first * sizeof(Motion),
                    slots.count * sizeof(Motion), fish.motion);
    buffer_download(gpu->device, &gpu->bodies[gpu->now], slots.first * sizeof(Body),
                    slots.count * sizeof(Body), fish.body);
    if (model_uses(gpu->model, FEATURE_BEHAVIORS)) {
        buffer_download(gpu->device, &gpu->behaviors[gpu->now], slots.first * sizeof(BehaviorState),
                        slots.count * sizeof(BehaviorState), fish.behavior);
    }
}

static void gpu_write(Backend *backend, Slots slots, FishArrays fish) {
    Gpu *gpu = (Gpu *)backend;
    buffer_upload(gpu->device, &gpu->motions[gpu->now], slots.first * sizeof(Motion),
                  slots.count * sizeof(Motion), fish.motion);
    buffer_upload(gpu->device, &gpu->bodies[gpu->now], slots.first * sizeof(Body),
                  slots.count * sizeof(Body), fish.body);
    if (model_uses(gpu->model, FEATURE_BEHAVIORS)) {
        buffer_upload(gpu->device, &gpu->behaviors[gpu->now], slots.first * sizeof(BehaviorState),
                      slots.count * sizeof(BehaviorState), fish.behavior);
    }
}

static bool gpu_place(Backend *backend, const Fish *fish, ShoalError *error) {
    enum {
        ID_LOCATION = 1,
        POSITION_LOCATION,
        VELOCITY_LOCATION,
        ORIENTATION_LOCATION
    }; // see place.comp
    Gpu *gpu = (Gpu *)backend;
    if (!gpu_load_stage(gpu, STAGE_PLACE, error)) {
        return false;
    }
    Pass pass = PASS_BEGIN(gpu->device, &gpu->programs[STAGE_PLACE],
                           {"Motions", &gpu->motions[gpu->now], ACCESS_WRITE},
                           {"Bodies", &gpu->bodies[gpu->now], ACCESS_WRITE});
    Motion motion = fish->motion;
    float4 q = fish->body.orientation;
    glUniform1ui(ID_LOCATION, motion.id);
    glUniform3i(POSITION_LOCATION, motion.position.x, motion.position.y, motion.position.z);
    glUniform3f(VELOCITY_LOCATION, motion.velocity.x, motion.velocity.y, motion.velocity.z);
    glUniform4f(ORIENTATION_LOCATION, q.x, q.y, q.z, q.w);
    pass_dispatch(pass, gpu->model->slots[fish->species].first,
                  gpu->model->slots[fish->species].count);
    pass_end(pass);
    return true;
}

// Each list ends with NULL.
// clang-format off
#define STATE_BUFFERS(gpu) (Buffer *[]){                                                  \
    &(gpu)->motions[0], &(gpu)->motions[1], &(gpu)->bodies[0], &(gpu)->bodies[1],         \
    &(gpu)->behaviors[0], &(gpu)->behaviors[1], &(gpu)->totals, &(gpu)->answers, NULL}
#define SCRATCH_BUFFERS(gpu) (Buffer *[]){                                                \
    &(gpu)->ranks, &(gpu)->roughs,  &(gpu)->sources, &(gpu)->records, &(gpu)->due,   \
    &(gpu)->deferred, &(gpu)->steerings, &(gpu)->alerts, &(gpu)->hunt_targets, \
    &(gpu)->sight_keys, &(gpu)->sight_cells, &(gpu)->last_ranks, NULL}
// clang-format on

static size_t bytes_of(Buffer *const *buffers) {
    size_t bytes = 0;
    for (; *buffers; buffers++) {
        bytes += (*buffers)->size;
    }
    return bytes;
}

static void destroy_programs(Gpu *gpu) {
    for (Stage stage = 0; stage < STAGE_KINDS; stage++) {
        program_destroy(&gpu->programs[stage]);
    }
}

static void destroy_buffers(Buffer *const *buffers) {
    for (; *buffers; buffers++) {
        buffer_destroy(*buffers);
    }
}

static void destroy_model_buffers(Gpu *gpu) {
    destroy_buffers((Buffer *[]){&gpu->species, &gpu->grids, &gpu->relations, &gpu->scenery, NULL});
}

static void destroy_scratch(Gpu *gpu) {
    destroy_buffers(SCRATCH_BUFFERS(gpu));
    scan_destroy(&gpu->buckets);
}

static void gpu_destroy(Backend *backend) {
    Gpu *gpu = (Gpu *)backend;
    tuner_stop(gpu);
    if (!gpu->device->is_lost) {
        destroy_programs(gpu);
        gpu_search_destroy(&gpu->search);
        readback_destroy(&gpu->totals_readback);
        readback_destroy(&gpu->order_readback);
        destroy_model_buffers(gpu);
        destroy_scratch(gpu);
        destroy_buffers(STATE_BUFFERS(gpu));
    }
    free(gpu);
}

bool gpu_load_stage(Gpu *gpu, Stage stage, ShoalError *error) {
    if (gpu->programs[stage].name) {
        return true;
    }
    bool defers = stage == STAGE_MOVE && model_uses(gpu->model, FEATURE_OBSTACLES);
    char defines[96];
    snprintf(defines, sizeof defines, "#define GROUP_SIZE %u\n#define FEATURES %uu\n",
             gpu->group_size, gpu->model->features | (defers ? 0 : FEATURE_CONTACTS));
    return program_load_compute(&gpu->programs[stage], gpu->device, STAGES[stage].path, defines,
                                error);
}

static bool load_programs(Gpu *gpu, ShoalError *error) {
    bool loaded = true;
    for (Stage stage = 0; loaded && stage < STAGE_FIND; stage++) {
        if (!STAGES[stage].feature || model_uses(gpu->model, STAGES[stage].feature)) {
            loaded = gpu_load_stage(gpu, stage, error);
        }
    }
    return loaded;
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
    gpu->scenery = buffer_create(device, "scenery", gpu_scenery_bytes(model->scene), NULL);
    buffer_upload(device, &gpu->scenery, sizeof(Scenery),
                  scene_sample_count(model->scene) * sizeof(float), model->samples);
    gpu_upload_model(gpu);
}

static void create_state_buffers(Gpu *gpu) {
    GlDevice *device = gpu->device;
    size_t count = gpu->model->fish_count;
    size_t behavior_bytes = bytes_for(gpu->model, FEATURE_BEHAVIORS, sizeof(BehaviorState));
    for (int i = 0; i < 2; i++) {
        gpu->motions[i] = buffer_create(device, "motions", count * sizeof(Motion), NULL);
        gpu->bodies[i] = buffer_create(device, "bodies", count * sizeof(Body), NULL);
        gpu->behaviors[i] = buffer_create(device, "behaviors", behavior_bytes, NULL);
        buffer_add_texture(&gpu->motions[i], GL_RGBA32UI);
        buffer_add_texture(&gpu->bodies[i], GL_RGBA32F);
    }
    gpu->totals = buffer_create(device, "totals", sizeof(Counters), &(Counters){0});
}

static Buffer create_list(Gpu *gpu, const char *label, uint32_t feature) {
    _Static_assert(DISPATCH_SLOTS == MAX_SPECIES, "a Roll for each species");
    size_t bytes =
        sizeof(DispatchArgs[DISPATCH_SLOTS + 1]) + bytes_for(gpu->model, feature, sizeof(uint32_t));
    return buffer_create(gpu->device, label, bytes, NULL);
}

static bool create_scratch(Gpu *gpu, ShoalError *error) {
    GlDevice *device = gpu->device;
    const Model *model = gpu->model;
    // In smaller groups, the one that scans the blocks' sums would loop for too long.
    uint32_t scan_group_size = gpu->group_size < 32 ? 32 : gpu->group_size;
    if (!scan_create(&gpu->buckets, device, "buckets", layers_first_counter(&model->layers),
                     model->layers.counter_count, scan_group_size, error)) {
        return false;
    }
    size_t entries = model->layers.entry_count;
    gpu->ranks = buffer_create(device, "ranks", entries * sizeof(uint32_t), NULL);
    gpu->roughs = buffer_create(device, "roughs", entries * sizeof(uint32_t), NULL);
    gpu->sources = buffer_create(device, "sources", entries * sizeof(uint32_t), NULL);
    size_t records = gpu_records_need_buffer(entries, model->fish_count) ? entries : 0;
    gpu->records = buffer_create(device, "records", records * sizeof(Record), NULL);
    gpu->due = create_list(gpu, "due", FEATURE_INTERVAL);
    gpu->deferred = create_list(gpu, "deferred", FEATURE_OBSTACLES);
    gpu->steerings = buffer_create(device, "steerings", model->fish_count * sizeof(Steering), NULL);
    gpu->alerts =
        buffer_create(device, "alerts", bytes_for(model, FEATURE_WATCH, sizeof(Alert)), NULL);
    gpu->hunt_targets =
        buffer_create(device, "hunt_targets", model->hunter_count * sizeof(HuntTarget), NULL);
    gpu->sight_keys =
        buffer_create(device, "sight keys", model->sight_slots * sizeof(uint32_t), NULL);
    gpu->sight_cells =
        buffer_create(device, "sight cells", model->sight_slots * sizeof(SightSums), NULL);
    gpu->last_ranks =
        buffer_create(device, "last ranks", bytes_for(model, FEATURE_NEAREST, sizeof(Rank)), NULL);
    buffer_add_texture(&gpu->last_ranks, GL_RG32UI);
    buffer_add_texture(&gpu->sight_keys, GL_R32UI);
    buffer_add_texture(&gpu->sight_cells, GL_RGBA32I);
    buffer_add_texture(&gpu->buckets.values, GL_R32UI);
    buffer_add_texture(&gpu->sources, GL_R32UI);
    buffer_add_texture(&gpu->roughs, GL_RGBA32UI);
    buffer_add_texture(&gpu->records, GL_RGBA32UI);
    buffer_add_texture(&gpu->alerts, GL_RGBA32UI);
    buffer_add_texture(&gpu->steerings, GL_RGBA32UI);
    return true;
}

static bool same_scratch(const Model *a, const Model *b) {
    return a->features == b->features && a->hunter_count == b->hunter_count &&
           a->sight_slots == b->sight_slots && a->layers.entry_count == b->layers.entry_count &&
           a->layers.bucket_count == b->layers.bucket_count &&
           a->layers.counter_count == b->layers.counter_count;
}

// The fish never leave the GPU, so this is quick however many there are.
static bool gpu_update(Backend *backend, const Model *earlier, ShoalError *error) {
    Gpu *gpu = (Gpu *)backend;
    const Model *model = gpu->model;
    if (!gpu_check_model(gpu->device, model, error)) {
        return false;
    }
    destroy_model_buffers(gpu);
    create_model_buffers(gpu);
    for (int i = 0; i < 2 && model_uses(model, FEATURE_BEHAVIORS & ~earlier->features); i++) {
        buffer_destroy(&gpu->behaviors[i]);
        gpu->behaviors[i] = buffer_create(gpu->device, "behaviors",
                                          model->fish_count * sizeof(BehaviorState), NULL);
        buffer_clear(gpu->device, &gpu->behaviors[i]);
    }
    // What fails from here on is the driver, which the next gpu_finish reports.
    bool ok = true;
    if (model->features != earlier->features) {
        destroy_programs(gpu);
        ok = load_programs(gpu, error);
    }
    if (gpu_search_features(model) != gpu_search_features(earlier)) {
        ok = tuner_reset(gpu, error) && ok;
    }
    if (!same_scratch(model, earlier)) {
        destroy_scratch(gpu);
        ok = create_scratch(gpu, error) && ok;
    }
    gpu->is_broken |= !ok;
    if (!ok) {
        gl_device_report(gpu->device, "%s", error->message);
    }
    return true;
}

Backend *gpu_create(const Model *model, GpuOptions options, ShoalError *error) {
    GlDevice *device = options.device;
    Gpu *gpu = gpu_check_model(device, model, error) ? allocate(1, sizeof *gpu, error) : NULL;
    if (!gpu) {
        return NULL;
    }
    gpu->backend = (Backend){gpu_step,   gpu_finish, gpu_read,  gpu_write,        gpu_destroy,
                             gpu_update, gpu_place,  gpu_spawn, .tune = tuner_run};
    gpu->device = device;
    gpu->model = model;
    gpu->options = options;
    gpu->group_size = options.group_size ? options.group_size : DEFAULT_GROUP_SIZE;
    if (options.earlier) {
        gpu->backend.tuning = *options.earlier;
    }
    if (load_programs(gpu, error) && tuner_reset(gpu, error) && create_scratch(gpu, error)) {
        create_model_buffers(gpu);
        create_state_buffers(gpu);
        gpu->backend.bytes = bytes_of(STATE_BUFFERS(gpu)) + bytes_of(SCRATCH_BUFFERS(gpu)) +
                             gpu->buckets.values.size;
        if (gl_device_check(device, error)) {
            return &gpu->backend;
        }
    }
    gpu_destroy(&gpu->backend);
    return NULL;
}
