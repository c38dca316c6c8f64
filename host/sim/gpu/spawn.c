// The state at step 0, made on the GPU.
#include "sim/spawn.h"
#include "sim/gpu/step.h"
#include "sim/model/scenery.h"
#include "sim/model/tank.h"

#include "glsl/model/spawn.h"

#include <stdlib.h>
#include <string.h>

enum { TRIES_LOCATION = 2, LAUNCH_LOCATION = 3, RESTS_LOCATION = 8 }; // see glsl/sim/spawn.comp

enum { FIRST_TRIES = 32 };

// Of a fish against an obstacle in one dispatch: far from a watchdog, and from llvmpipe's loop cap.
enum { MAX_TESTS = 1 << 14 };

// Returns the id of a fish that still has no spot, or UINT32_MAX.
static uint32_t try_spots(Gpu *gpu, Buffer *unplaced, uint32_t species, SpawnCourse course,
                          uint32_t first_try, uint32_t tries) {
    uint32_t id = 0;
    GLuint words[sizeof course / sizeof(GLuint)];
    memcpy(words, &course, sizeof course);
    buffer_upload(gpu->device, unplaced, 0, sizeof id, &id);
    // clang-format off
    Pass pass = SPECIES_PASS(gpu, STAGE_SPAWN, 
        {"SceneryBlock", &gpu->scenery,               ACCESS_READ},
        {"Motions",  &gpu->motions[gpu->now], ACCESS_WRITE},
        {"Bodies",   &gpu->bodies[gpu->now],  ACCESS_WRITE},
        {"Unplaced", unplaced,                ACCESS_WRITE});
    // clang-format on
    glUniform2ui(TRIES_LOCATION, first_try, tries);
    glUniform2uiv(LAUNCH_LOCATION, COUNT_OF(words) / 2, words);
    glUniform1i(RESTS_LOCATION,
                spawn_rests(gpu->model->scene, &gpu->model->scene->species[species]));
    gpu_dispatch_species(gpu, pass, species);
    pass_end(pass);
    buffer_download(gpu->device, unplaced, 0, sizeof id, &id);
    return id - 1;
}

static bool spawn_species(Gpu *gpu, Buffer *unplaced, const Species *species, SceneryRef env) {
    const Scene *scene = gpu->model->scene;
    const uint32_t number = species->number;
    const Tank tank = species->tank;
    SpawnCourse course = spawn_course(scene, tank, &scene->species[number]);
    uint32_t most = MAX_TESTS / (tank.obstacle_count + 2);
    for (uint32_t tried = 0; tried < SPAWN_TRIES;) {
        uint32_t tries = min_uint(min_uint(tried + FIRST_TRIES, most), SPAWN_TRIES - tried);
        uint32_t id = try_spots(gpu, unplaced, number, course, tried, tries);
        if (id == UINT32_MAX) {
            return true;
        }
        tried += tries;
        // One fish takes all its tries here, so a million that have no room are refused at once.
        if (!find_spot(env, tank, species->spawn_volume, species->swim.fish_length, id, 0, tried,
                       SPAWN_TRIES - tried)
                 .found) {
            break;
        }
    }
    return false;
}

bool gpu_spawn(Backend *backend, ShoalError *error) {
    Gpu *gpu = (Gpu *)backend;
    const Model *model = gpu->model;
    // The model has its obstacles as they stand at the end of step 0, and fish start at its start.
    Scenery *scenery = allocate(1, sizeof *scenery, error);
    bool ok = scenery && gpu_load_stage(gpu, STAGE_SPAWN, error);
    Buffer unplaced = buffer_create(gpu->device, "unplaced", sizeof(uint32_t), NULL);
    Tank tank = model->species[0].tank;
    if (ok) {
        scenery_derive(scenery, &tank, model->scene, model->scene, 0);
        buffer_upload(gpu->device, &gpu->scenery, 0, sizeof *scenery, scenery);
    }
    for (uint32_t i = 0; ok && i < model->species_count; i++) {
        const SceneSpecies *described = &model->scene->species[i];
        Species species = model->species[i];
        species.tank = tank;
        species.tank.obstacle_count = described->model == STEERS_DRIVEN ? 0 : tank.obstacle_count;
        species.spawn_volume = tank_spawn_volume(tank, model->scene, described);
        buffer_upload(gpu->device, &gpu->species, i * gpu->species.record_stride, sizeof species,
                      &species);
        ok = spawn_species(gpu, &unplaced, &species, (SceneryRef){scenery, model->samples}) ||
             spawn_reject(described, error);
    }
    buffer_clear(gpu->device, &gpu->behaviors[gpu->now]);
    gpu_upload_model(gpu);
    buffer_destroy(&unplaced);
    program_destroy(&gpu->programs[STAGE_SPAWN]);
    free(scenery);
    return gl_device_check(gpu->device, error) && ok;
}
