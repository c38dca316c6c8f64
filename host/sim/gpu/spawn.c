// The state at step 0, made on the GPU.
#include "sim/spawn.h"
#include "sim/gpu/step.h"

#include "glsl/model/spawn.h"

enum { FIRST_TRIES = 32 };

// The most tests against obstacles that one fish makes in a dispatch. This stays far below the
// watchdog's time and llvmpipe's cap on loops.
enum { MAX_TESTS = 1 << 14 };

// The most rounds of a loop that it takes to choose a segment.
enum { SEGMENT_ROUNDS = TUBE_SLOTS + 12 };

uint32_t gpu_tests_a_spot(const Species *species) {
    return species->tank.obstacle_count + 2 + (species->spawner.tubes ? SEGMENT_ROUNDS : 0);
}

// Returns the id of a fish that still has no spot, or UINT32_MAX.
static uint32_t try_spots(Gpu *gpu, Buffer *unplaced, const Species *species, uint32_t first_try,
                          uint32_t tries) {
    uint32_t id = 0;
    buffer_upload(gpu->device, unplaced, 0, sizeof id, &id);
    // clang-format off
    Pass pass = SPECIES_PASS(gpu, STAGE_SPAWN, 
        {"SceneryBlock", &gpu->scenery,               ACCESS_READ},
        {"Motions",  &gpu->motions[gpu->now], ACCESS_WRITE},
        {"Bodies",   &gpu->bodies[gpu->now],  ACCESS_WRITE},
        {"Unplaced", unplaced,                ACCESS_WRITE});
    // clang-format on
    SPECIES_PARAMETERS(gpu, pass, first_try, tries);
    pass.cost = COST_LIGHT + tries * gpu_tests_a_spot(species);
    gpu_dispatch_species(gpu, pass, species->number);
    pass_end(pass);
    buffer_download(gpu->device, unplaced, 0, sizeof id, &id);
    return id - 1;
}

static bool spawn_species(Gpu *gpu, Buffer *unplaced, const Species *species, SceneryRef env) {
    const Tank tank = species->tank;
    uint32_t most = MAX_TESTS / gpu_tests_a_spot(species);
    for (uint32_t tried = 0; tried < SPAWN_TRIES;) {
        uint32_t tries = min_uint(min_uint(tried + FIRST_TRIES, most), SPAWN_TRIES - tried);
        uint32_t id = try_spots(gpu, unplaced, species, tried, tries);
        if (id == UINT32_MAX) {
            return true;
        }
        tried += tries;
        // One fish takes all its tries here, so a million that have no room are refused at once.
        if (!find_spot(env, tank, species->spawner, true, id, 0, tried, SPAWN_TRIES - tried)
                 .found) {
            break;
        }
    }
    return false;
}

bool gpu_spawn(Backend *backend, ShoalError *error) {
    Gpu *gpu = (Gpu *)backend;
    const Model *model = gpu->model;
    if (!gpu_load_stage(gpu, STAGE_SPAWN, error)) {
        gl_device_warn(gpu->device, error, "the fish are spawned on the host");
        return false;
    }
    // The model has its obstacles as they stand at the end of step 0, and fish start at its start.
    SpawnSetting setting;
    bool ok = spawn_setting_create(&setting, model->scene, 0, error);
    Buffer unplaced = buffer_create(gpu->device, "unplaced", sizeof(uint32_t), NULL);
    if (ok) {
        buffer_upload(gpu->device, &gpu->scenery, 0, sizeof(Scenery), setting.scenery);
    }
    for (uint32_t i = 0; ok && i < model->species_count; i++) {
        Species species = model->species[i];
        species.tank = setting.tank;
        species.spawner = spawn_setting_spawner(&setting, i);
        buffer_upload(gpu->device, &gpu->species, i * gpu->species.record_stride, sizeof species,
                      &species);
        ok = spawn_species(gpu, &unplaced, &species,
                           (SceneryRef){setting.scenery, model->samples}) ||
             spawn_reject(model->scene, i, species.spawner, error);
    }
    buffer_clear(gpu->device, &gpu->behaviors[gpu->now]);
    gpu_upload_model(gpu);
    buffer_destroy(&unplaced);
    program_destroy(&gpu->programs[STAGE_SPAWN]);
    spawn_setting_free(&setting);
    return gl_device_check(gpu->device, error) && ok;
}
