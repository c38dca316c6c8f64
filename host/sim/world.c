#include "sim/world.h"

#include "sim/model/tank.h"
#include "sim/spawn.h"

#include "glsl/model/portable.h"

#include "sim/gpu/gpu.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

const char *const BACKEND_NAMES[BACKEND_KINDS + 1] = {"gpu", "cpu", "reference", NULL};

enum { TRANSFER_FISH = 1 << 16 };

WorldOptions world_default_options(BackendKind backend) {
    return (WorldOptions){
        .backend = backend, .threads = omp_get_max_threads(), .simd = simd_widest()};
}

static Backend *create_backend(const World *world, WorldOptions options, ShoalError *error) {
    if (options.backend == BACKEND_CPU) {
        if (options.simd > simd_widest()) {
            error_fail(error, "this processor has no %s; its widest is %s",
                       SIMD_NAMES[options.simd], SIMD_NAMES[simd_widest()]);
            return NULL;
        }
        return cpu_create(&world->model, options.threads, options.simd, error);
    }
    if (options.backend == BACKEND_REFERENCE) {
        return reference_backend_create(&world->model, options.threads, error);
    }
    return gpu_create(&world->model, options.gpu, error);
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
    if (world->backend->spawn && !spawn_needs_host(world->scene)) {
        return world->backend->spawn(world->backend, error);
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
              fish_arrays_allocate(&world->transfer,
                                   min_uint(world->model.fish_count, TRANSFER_FISH), true, error);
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

bool world_can_update(const World *world, const Scene *scene) {
    Tank own = world->model.species[0].tank;
    Tank other = tank_of(scene);
    return world->backend->update && scene->species_count == world->model.species_count &&
           own.unit == other.unit && own.time_step == other.time_step && own.seed == other.seed &&
           own.wraps == other.wraps && own.half_size.x == other.half_size.x &&
           own.half_size.y == other.half_size.y && own.half_size.z == other.half_size.z;
}

static bool update(World *world, const Scene *scene, uint32_t features, ShoalError *error) {
    Model *earlier = allocate(1, sizeof *earlier, error);
    if (!earlier) {
        return false;
    }
    *earlier = world->model;
    bool taken = model_recreate(&world->model, scene, earlier, features, error) &&
                 world->backend->update(world->backend, earlier, error);
    model_free(taken ? earlier : &world->model);
    if (taken) {
        world->scene = scene;
    } else {
        world->model = *earlier;
    }
    free(earlier);
    return taken;
}

bool world_update(World *world, const Scene *scene, ShoalError *error) {
    return update(world, scene, 0, error);
}

bool world_point(World *world, Attractor pointer, ShoalError *error) {
    world->model.pointer = pointer;
    bool ready = world->model.changes && model_uses(&world->model, FEATURE_ATTRACTORS);
    return ready || pointer.weight == 0 || update(world, world->scene, FEATURE_ATTRACTORS, error);
}

void world_step(World *world) {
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
    return world->backend->finish(world->backend, &world->totals, error);
}

static int compare_ids(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

// The place of an id in id order, or the count of fish if none has it.
static uint32_t rank_of(const World *world, uint32_t id) {
    uint32_t count = world->model.fish_count;
    if (id < count && world->ids[id] == id) {
        return id;
    }
    const uint32_t *found = bsearch(&id, world->ids, count, sizeof id, compare_ids);
    return found ? (uint32_t)(found - world->ids) : count;
}

int world_species_of(const World *world, uint32_t id) {
    uint32_t rank = rank_of(world, id);
    return rank < world->model.fish_count ? world->species[rank] : -1;
}

// The part of a species' slots that starts with its `done`th.
static Slots next_part(Slots slots, uint32_t done) {
    return (Slots){slots.first + done, min_uint(slots.count - done, TRANSFER_FISH)};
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

static bool read_part(World *world, uint32_t species, Slots part, State *state, ShoalError *error) {
    FishArrays transfer = world->transfer;
    // A backend whose scene needs no behavior states keeps none.
    memset(transfer.behavior, 0, part.count * sizeof *transfer.behavior);
    world->backend->read(world->backend, part, transfer);
    for (uint32_t i = 0; i < part.count; i++) {
        uint32_t rank = rank_of(world, transfer.motion[i].id);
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
