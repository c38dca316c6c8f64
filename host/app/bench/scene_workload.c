#include "app/bench/scene_workload.h"

#include "base/hash.h"
#include "scene/edit/edit.h"
#include "scene/save.h"

#include <inttypes.h>
#include <stdlib.h>

// Leaves out the lines that name a file, which are those that end in a quote: where a file lies
// differs from one machine to the next.
static uint64_t hash_keys(const char *text) {
    uint64_t hash = HASH_START;
    for (const char *end = NULL; (end = strchr(text, '\n')); text = end + 1) {
        if (end > text && end[-1] != '"') {
            hash = hash_bytes(hash, text, (size_t)(end - text) + 1);
        }
    }
    return hash;
}

// Covers all that a step reads: the keys, the obstacles that come from files, and stored fish.
static bool hash_source(Workload *workload, ShoalError *error) {
    const Scene *scene = workload->source.scene;
    const State *state = &workload->source.state;
    char *text = scene_text(scene, error);
    if (!text) {
        return false;
    }
    uint64_t hash = hash_keys(text);
    free(text);
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        if (scene->obstacles[i].baked_sdf) {
            const DistanceField *field = &scene->obstacles[i].baked_sdf->field;
            hash = hash_bytes(hash, field->origin, sizeof field->origin);
            hash = hash_bytes(hash, &field->spacing, sizeof field->spacing);
            hash = hash_bytes(hash, field->distances, field_sample_count(field) * sizeof(float));
        }
    }
    if (state->fish) {
        char stored[64];
        snprintf(stored, sizeof stored, "%u %" PRIx64, state->step, state_checksum(state));
        hash = hash_text(hash, stored);
        hash = hash_bytes(hash, &scene->time_offset, sizeof scene->time_offset);
        hash = hash_bytes(hash, scene->forces.of, scene->forces.count * sizeof(OutsideForce));
    }
    snprintf(workload->scene_hash, sizeof workload->scene_hash, "%016" PRIx64, hash);
    return true;
}

uint32_t scene_workload_fish(const Workload *workload) {
    const Checkpoint *source = &workload->source;
    return source->state.fish ? source->state.count : (uint32_t)scene_fish_count(source->scene);
}

bool scene_workload_load(Workload *workload, LoadOptions load, ShoalError *error) {
    if (!load_start(load, &workload->source, error)) {
        return false;
    }
    if (workload->source.state.fish) {
        scene_pin_tank(workload->source.scene); // a copy could not fit it to the stored fish
    }
    return (scene_workload_fish(workload) > 0 ||
            REJECT(error, ((Location){load.name, 0}), "it has no fish to time")) &&
           hash_source(workload, error);
}

Scene *scene_workload_scaled(const Workload *workload, uint32_t count, ShoalError *error) {
    const Scene *source = workload->source.scene;
    bool keeps_count = count == scene_workload_fish(workload);
    Location where = {source->file, 0};
    if (workload->source.state.fish && !keeps_count) {
        error_reject(error, where, "a checkpoint is timed with its own %u fish; leave out --counts",
                     workload->source.state.count);
        return NULL;
    }
    Scene *copy = scene_edited(source, NULL, error);
    if (!copy) {
        return NULL;
    }
    copy->file = source->file;
    copy->time_offset = source->time_offset;
    return keeps_count ? copy : scene_scaled(copy, count, where, error);
}
