#include "api/handle.h"

#include "api/draw.h"
#include "api/model.h"
#include "api/query.h"
#include "base/os/os.h"
#include "io/load.h"
#include "sim/gpu/gpu.h"

#include "glsl/model/neighbors.h"

#include <omp.h>
#include <stdlib.h>

// Even all pairs of so many are a sixteenth of a step's limit.
enum { MAX_UNREFUSED_FISH = 1 << (MAX_CROWD_PAIRS_LOG2 / 2 - 2) };

ShoalWorld *handle_create(Checkpoint start, WorldOptions options, ShoalError *error) {
    ShoalWorld *handle = allocate(1, sizeof *handle, error);
    if (!handle) {
        checkpoint_free(&start);
        return NULL;
    }
    *handle = (ShoalWorld){.now = start, .options = options};
    if (!start_check_room(&handle->now, handle_device(handle), error) ||
        !handle_rebuild(handle, start.scene, &handle->now.state, options, error)) {
        shoal_destroy(handle);
        return NULL;
    }
    handle->is_read = start.state.fish != NULL;
    return handle;
}

static void tell_of_sampling(ShoalWorld *handle) {
    if (handle->warn && !handle->told_of_sampling && handle_sampled(handle) > 0) {
        handle->told_of_sampling = true;
        handle->warn(handle->user, SAMPLED_CROWD);
    }
}

bool handle_finish(ShoalWorld *handle, ShoalError *error) {
    World *world = handle->world;
    world->totals.refusal = (Refusal){0};
    bool ok = world_finish(world, error);
    if (handle_was_refused(handle)) {
        // A picture shows goals and timed keys as the model has them.
        model_seek(&world->model, world->step > 0 ? world->step - 1 : 0);
    }
    tell_of_sampling(handle);
    return ok;
}

bool handle_poll(ShoalWorld *handle, ShoalError *error) {
    World *world = handle->world;
    if (!handle_device(handle)) {
        return handle_finish(handle, error);
    }
    world->totals.refusal = (Refusal){0};
    bool ok = gpu_poll_totals(world->backend, &world->totals, error);
    tell_of_sampling(handle);
    return world->totals.refusal.happened ? handle_finish(handle, error) : ok;
}

bool handle_may_be_refused(const ShoalWorld *handle) {
    return handle->now.scene->world.crowds == CROWDS_EXACT &&
           handle->world->model.fish_count > MAX_UNREFUSED_FISH;
}

const State *handle_state(ShoalWorld *handle, ShoalError *error) {
    handle->is_read = handle->is_read || (handle_finish(handle, error) &&
                                          world_read(handle->world, &handle->now.state, error));
    return handle->is_read ? &handle->now.state : NULL;
}

bool handle_notify(ShoalWorld *handle, World *world, WorldChange change, ShoalError *error) {
    if (handle->observer.accept &&
        !handle->observer.accept(handle->observer.user, world, change, error)) {
        return false;
    }
    drawing_notice(handle, world, change);
    return true;
}

bool handle_write(ShoalWorld *handle, const State *state, ShoalError *error) {
    bool has_other_ids = world_take_ids(handle->world, state);
    world_write(handle->world, state);
    return !has_other_ids || handle_notify(handle, handle->world, CHANGED_COUNT, error);
}

bool handle_rebuild(ShoalWorld *handle, const Scene *scene, const State *state,
                    WorldOptions options, ShoalError *error) {
    options.gpu.earlier = handle->world ? &handle->world->backend->tuning : options.gpu.earlier;
    World *world = world_create(scene, state, options, error);
    if (!world || (handle->world && !queries_keep_catches(handle, error)) ||
        !handle_notify(handle, world, CHANGED_SCENE, error)) {
        world_destroy(world);
        return false;
    }
    if (handle->world) {
        handle->earlier.crowded += handle->world->totals.crowded;
        handle->earlier.stopped += handle->world->totals.stopped;
    }
    world_destroy(handle->world);
    handle->world = world;
    handle->options = options;
    handle->options.backend = world->kind;
    handle->is_read = false;
    return true;
}

Call call_begin(ShoalWorld *handle, ShoalError *error, const char *function) {
    Call call = {handle,
                 error || !handle ? error : &handle->unread,
                 {function, 0},
                 .entered = handle != NULL};
    if (!handle) {
        if (error) {
            error_reject(error, call.where, "`world` is NULL");
        }
        return call;
    }
    call.locale = os_enter_c_locale();
    call.threads = omp_get_max_threads();
    omp_set_num_threads(handle->options.threads);
    if (handle->context == CONTEXT_CALLERS) {
        gl_save_units(call.textures);
    }
    if (handle->context == CONTEXT_OWN) {
        call.context = os_context_save();
        call.entered = os_context_use(handle->options.gpu.device->context, call.error);
    }
    return call;
}

bool call_end(Call call, bool result) {
    if (!call.handle) {
        return false;
    }
    if (call.handle->context == CONTEXT_OWN) {
        os_context_restore(call.context);
    }
    if (call.handle->context == CONTEXT_CALLERS) {
        gl_restore_units(call.textures);
    }
    omp_set_num_threads(call.threads);
    os_leave_c_locale(call.locale);
    return result;
}

bool call_has_species(Call call, uint32_t species) {
    return call.entered &&
           (species < shoal_species_count(call.handle) ||
            REJECT(call.error, call.where, "there is no species %u; the scene has %u", species,
                   shoal_species_count(call.handle)));
}

void shoal_destroy(ShoalWorld *world) {
    if (!world) {
        return;
    }
    Call call = CALL_BEGIN(world, NULL);
    if (!call.entered) {
        world->options.gpu.device->is_lost = true;
    }
    drawing_destroy(world->drawing);
    queries_destroy(world->queries);
    world_destroy(world->world);
    call_end(call, true);
    if (world->context == CONTEXT_OWN) {
        headless_close(world->options.gpu.device);
    }
    if (world->context == CONTEXT_CALLERS) {
        free(world->options.gpu.device);
    }
    checkpoint_free(&world->now);
    free(world->fish);
    free(world->value);
    lent_model_destroy(world->model);
    memory_meshes_remove(&world->meshes, NULL);
    for (int i = 0; i < NAME_KINDS; i++) {
        free(world->names[i]);
    }
    free(world);
}
