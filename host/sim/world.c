#include "sim/world.h"

#include "base/text.h"
#include "sim/spawn.h"

#include "glsl/model/portable.h"

#include "sim/gpu/gpu.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

const char *const BACKEND_NAMES[BACKEND_KINDS + 1] = {"gpu", "cpu", "reference", NULL};

WorldOptions world_default_options(BackendKind backend) {
    return (WorldOptions){
        .backend = backend, .threads = omp_get_max_threads(), .simd = simd_widest()};
}

bool world_check_room(const Scene *scene, const GlDevice *device, ShoalError *error) {
    if (device && !gpu_check_capacity(device, scene, error)) {
        return false;
    }
    const double host_backend_bytes = 160; // for each fish, at the least
    double each = (double)sizeof(Fish) + (device ? 0 : host_backend_bytes);
    double count = (double)scene_fish_count(scene);
    double memory = os_memory();
    return count * each <= memory ||
           FAIL(error,
                "%.0f fish need %.1f GiB of memory, and this machine has %.1f; at most %.0f fit",
                count, ldexp(count * each, -30), ldexp(memory, -30), floor(memory / each));
}

static Backend *create_backend(World *world, WorldOptions options, ShoalError *error) {
    if (options.backend == BACKEND_GPU) {
        world->kind = BACKEND_GPU;
        Backend *gpu = gpu_create(&world->model, options.gpu, error);
        if (gpu) {
            gpu_recall_own_bits(options.gpu.device);
        }
        if (gpu || !gl_is_rejection(error)) {
            return gpu;
        }
        if (!options.falls_back) {
            text_append(error->message, sizeof error->message,
                        "\nThe cpu backend needs no shader; use --backend cpu");
            return NULL;
        }
        gl_device_warn(options.gpu.device, error, "the cpu backend steps instead of the gpu");
        options.backend = BACKEND_CPU;
    }
    world->kind = options.backend;
    if (options.backend == BACKEND_CPU) {
        if (options.simd > simd_widest()) {
            error_fail(error, "this processor has no %s; its widest is %s",
                       SIMD_NAMES[options.simd], SIMD_NAMES[simd_widest()]);
            return NULL;
        }
        return cpu_create(&world->model, options.threads, options.simd, error);
    }
    return reference_backend_create(&world->model, options.threads, error);
}

// Spawned fish have their slots for ids.
static bool list_fish(World *world, const State *state, ShoalError *error) {
    const Model *model = &world->model;
    world->ids = allocate(model->fish_count, sizeof *world->ids, error);
    world->species = allocate(model->fish_count, sizeof *world->species, error);
    if (!world->ids || !world->species) {
        return false;
    }
    for (uint32_t species = 0; species < model->species_count; species++) {
        Slots slots = model->slots[species];
        for (uint32_t i = slots.first; i < slots.first + slots.count; i++) {
            world->ids[i] = state->fish ? state->fish[i].motion.id : i;
            world->species[i] = (uint8_t)(state->fish ? state->fish[i].species : species);
        }
    }
    return true;
}

static bool spawn(World *world, ShoalError *error) {
    if (world->backend->spawn && !world->model.emitters) {
        bool spawned = world->backend->spawn(world->backend, error);
        if (spawned || !gl_is_rejection(error)) {
            return spawned;
        }
    }
    State state = {0};
    bool spawned = spawn_school(world->scene, &state, error);
    if (spawned) {
        world_write(world, &state);
    }
    state_free(&state);
    return spawned;
}

World *world_create(const Scene *scene, const State *state, WorldOptions options,
                    ShoalError *error) {
    World *world = allocate(1, sizeof *world, error);
    if (!world) {
        return NULL;
    }
    world->scene = scene;
    bool ok = model_create(&world->model, scene, state, 0, error) &&
              fish_arrays_allocate(&world->transfer, TRANSFER_FISH, true, error);
    world->backend = ok ? create_backend(world, options, error) : NULL;
    ok = world->backend && list_fish(world, state, error) && (state->fish || spawn(world, error));
    if (!ok) {
        world_destroy(world);
        return NULL;
    }
    if (state->fish) {
        world_write(world, state);
    }
    return world;
}

void world_destroy(World *world) {
    if (!world) {
        return;
    }
    if (world->backend) {
        world->backend->destroy(world->backend);
    }
    fish_arrays_free(&world->transfer);
    model_free(&world->model);
    free(world->ids);
    free(world->species);
    free(world);
}

void world_step(World *world) {
    world->was_refused = false;
    model_seek(&world->model, world->step++);
    world->backend->step(world->backend);
}

bool world_tune(World *world, TuneMode mode) {
    if (mode == TUNE_NOW) {
        model_seek(&world->model, world->step);
    }
    return world->backend->tune && world->backend->tune(world->backend, mode);
}

bool world_finish(World *world, ShoalError *error) {
    if (!world->backend->finish(world->backend, &world->totals, error)) {
        return false;
    }
    Refusal refusal = world->totals.refusal;
    if (!refusal.happened) {
        return true;
    }
    world->step = refusal.step;
    world->was_refused = true;
    return FAIL(
        error,
        "at step %u, %s is in too dense a crowd to count every neighbor: the limit is 17 "
        "billion pairs of fish a step, and a million for one fish. Give the fish more room, "
        "or set `crowds = sample` in [world]",
        refusal.step, world->scene->species[refusal.species].section.name);
}

uint32_t world_rank_of(const World *world, uint32_t id) {
    uint32_t count = world->model.fish_count;
    if (id < count && world->ids[id] == id) {
        return id;
    }
    const uint32_t *found = bsearch(&id, world->ids, count, sizeof id, compare_ids);
    return found ? (uint32_t)(found - world->ids) : count;
}

int world_species_of(const World *world, uint32_t id) {
    uint32_t rank = world_rank_of(world, id);
    return rank < world->model.fish_count ? world->species[rank] : -1;
}

bool world_take_ids(World *world, const State *state) {
    bool differ = false;
    for (uint32_t i = 0; i < state->count; i++) {
        differ |= world->ids[i] != state->fish[i].motion.id;
        world->ids[i] = state->fish[i].motion.id;
        world->species[i] = (uint8_t)state->fish[i].species;
    }
    return differ;
}

void world_write(World *world, const State *state) {
    for (uint32_t species = 0; species < world->model.species_count; species++) {
        Slots slots = world->model.slots[species];
        uint32_t rank = 0;
        for (uint32_t done = 0; done < slots.count; done += TRANSFER_FISH) {
            Slots part = next_part(slots, done);
            for (uint32_t i = 0; i < part.count; rank++) {
                if (world->species[rank] == species) {
                    world->transfer.motion[i] = state->fish[rank].motion;
                    world->transfer.body[i] = state->fish[rank].body;
                    world->transfer.behavior[i++] = state->fish[rank].behavior;
                }
            }
            world->backend->write(world->backend, part, world->transfer);
        }
    }
    world->step = state->step;
}

static const uint32_t VACANT = MAX_SPECIES; // as a species, in a state that is being filled

FishArrays world_read_part(World *world, Slots part) {
    // A backend whose scene needs no behavior states keeps none.
    memset(world->transfer.behavior, 0, part.count * sizeof *world->transfer.behavior);
    world->backend->read(world->backend, part, world->transfer);
    return world->transfer;
}

static bool read_part(World *world, uint32_t species, Slots part, State *state, ShoalError *error) {
    FishArrays transfer = world_read_part(world, part);
    for (uint32_t i = 0; i < part.count; i++) {
        uint32_t rank = world_rank_of(world, transfer.motion[i].id);
        Fish *fish = rank < state->count ? &state->fish[rank] : NULL;
        if (!fish || fish->species != VACANT) {
            return FAIL(error, "the backend lost a fish by step %u: id %u is %s", world->step,
                        transfer.motion[i].id, fish ? "there twice" : "unknown");
        }
        *fish = (Fish){transfer.motion[i], transfer.body[i], transfer.behavior[i], species};
    }
    return true;
}

bool world_read(World *world, State *state, ShoalError *error) {
    const Model *model = &world->model;
    if (!world_finish(world, error) || !state_allocate(state, model->fish_count, error)) {
        return false;
    }
    state->step = world->step;
    for (uint32_t i = 0; i < state->count; i++) {
        state->fish[i].species = VACANT;
    }
    bool ok = true;
    for (uint32_t species = 0; species < model->species_count; species++) {
        Slots slots = model->slots[species];
        for (uint32_t done = 0; ok && done < slots.count; done += TRANSFER_FISH) {
            ok = read_part(world, species, next_part(slots, done), state, error);
        }
    }
    return ok;
}
