// Stepping a world, asking about it, and saving it.
#include "api/handle.h"

#include "api/draw.h"
#include "base/output.h"
#include "io/tracks/replay.h"
#include "scene/files/bake.h"

// So that a program that never waits for the gpu still hears of crowds.
enum { STEPS_A_POLL = 16 };

const char *shoal_version(void) {
    return SHOAL_VERSION;
}

static bool replay(ShoalWorld *handle, uint32_t steps, ShoalError *error) {
    if (!handle_state(handle, error)) {
        return false;
    }
    Model *model = &handle->world->model;
    bool ok = true;
    for (uint32_t i = 0; ok && i < steps; i++) {
        model_seek(model, handle->now.state.step++);
        ok =
            replay_seek(handle->now.recording, handle->now.scene, model, &handle->now.state, error);
        scene_end_moves(handle->now.scene);
    }
    handle->now.camera.sample = 0;
    return handle_write(handle, &handle->now.state, error) && ok;
}

static bool step(ShoalWorld *handle, ShoalError *error) {
    handle->is_read = false;
    world_step(handle->world);
    bool polls = !handle_device(handle) ||
                 (handle_watches_crowds(handle) && handle->world->step % STEPS_A_POLL == 0);
    if (polls && !handle_poll(handle, error)) {
        return false;
    }
    handle->now.camera.sample = 0;
    scene_end_moves(handle->now.scene);
    return true;
}

bool shoal_step(ShoalWorld *world, uint32_t steps, ShoalError *error) {
    Call call = CALL_BEGIN(world, error);
    bool ok = call.entered &&
              (steps <= UINT32_MAX - world->world->step ||
               REJECT(call.error, call.where, "steps are counted up to %u, and the world is at %u",
                      UINT32_MAX, world->world->step));
    if (ok && world->now.recording) {
        return call_end(call, replay(world, steps, call.error));
    }
    if (ok && world->tunes_while_stepping) {
        world_tune(world->world, TUNE_WHILE_STEPPING);
    }
    for (uint32_t i = 0; ok && i < steps; i++) {
        ok = step(world, call.error);
    }
    return call_end(call, ok);
}

bool shoal_finish(ShoalWorld *world, ShoalError *error) {
    Call call = CALL_BEGIN(world, error);
    return call_end(call, call.entered && handle_finish(world, call.error));
}

bool shoal_tune(ShoalWorld *world, ShoalError *error) {
    Call call = CALL_BEGIN(world, error);
    while (call.entered && world_tune(world->world, TUNE_NOW)) {
    }
    return call_end(call, call.entered && handle_finish(world, call.error));
}

const char *shoal_search(const ShoalWorld *world) {
    return world && world->options.backend == BACKEND_GPU
               ? SEARCH_NAMES[world->world->backend->tuning.search.kind]
               : NULL;
}

ShoalBackend shoal_backend(const ShoalWorld *world) {
    static const ShoalBackend BY_KIND[] = {[BACKEND_GPU] = SHOAL_BACKEND_GPU,
                                           [BACKEND_CPU] = SHOAL_BACKEND_CPU,
                                           [BACKEND_REFERENCE] = SHOAL_BACKEND_REFERENCE};
    return world ? BY_KIND[world->options.backend] : SHOAL_BACKEND_AUTO;
}

uint32_t shoal_step_number(const ShoalWorld *world) {
    return world ? world->world->step : 0;
}

double shoal_time_step(const ShoalWorld *world) {
    return world ? world->now.scene->world.time_step : 0;
}

double shoal_time(const ShoalWorld *world) {
    return world ? scene_time(world->now.scene, world->world->step) : 0;
}

uint32_t shoal_species_count(const ShoalWorld *world) {
    return world ? world->now.scene->species_count : 0;
}

const char *shoal_species_name(const ShoalWorld *world, uint32_t species) {
    return species < shoal_species_count(world) ? world->now.scene->species[species].section.name
                                                : NULL;
}

int shoal_find_species(const ShoalWorld *world, const char *name) {
    return world && name ? scene_find_species(world->now.scene, name) : -1;
}

bool shoal_summarize(ShoalWorld *world, ShoalSummary *summary, ShoalError *error) {
    Call call = CALL_BEGIN(world, error);
    const State *state = CALL_HAS(call, summary) ? handle_state(world, call.error) : NULL;
    if (state) {
        *summary =
            (ShoalSummary){.checksum = state_checksum(state),
                           .catches = state_catch_count(state),
                           .crowded = handle_sampled(world),
                           .hard_stops = world->earlier.stopped + world->world->totals.stopped,
                           .fish = state->count,
                           .present = state_present_count(state)};
    }
    return call_end(call, state != NULL);
}

bool shoal_save(ShoalWorld *world, const char *path, ShoalError *error) {
    Call call = CALL_BEGIN(world, error);
    Output output = {0};
    if (call.entered) {
        drawing_save_camera(world);
    }
    bool saved =
        CALL_HAS(call, path) &&
        (!world->now.scene->has_moves ||
         REJECT(call.error, call.where,
                "a move is under way, which a checkpoint cannot hold; take a step first")) &&
        scene_check_output(world->now.scene, path, call.where, call.error) &&
        handle_state(world, call.error) && output_open(&output, path, call.error) &&
        checkpoint_write(output.file, path, &world->now, call.error) &&
        output_sync(&output, call.error) && output_commit(&output, call.error);
    output_discard(&output);
    return call_end(call, saved);
}
