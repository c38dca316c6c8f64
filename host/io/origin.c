#include "io/origin.h"

#include "base/output.h"
#include "io/tracks/start.h"
#include "scene/builder.h"
#include "scene/scale.h"
#include "scene/timeline.h"
#include "scene/warnings.h"
#include "sim/gpu/gpu.h"
#include "sim/migrate.h"
#include "sim/model/tank.h"

#include <math.h>
#include <stdlib.h>

// The first model whose steps are this one's. Those since differ only in how fish start.
enum { SAME_STEPS_SINCE = 4 };

static bool draft_scene(Origin origin, Checkpoint *start, ShoalError *error) {
    start->scene =
        scene_draft(origin.name, origin.text, origin.overrides, origin.override_count, error);
    return start->scene != NULL;
}

static bool finish_scene(Origin origin, Checkpoint *start, ShoalError *error) {
    if (!scene_finalize(start->scene, error)) {
        return false;
    }
    scene_warn(start->scene, origin.baking.warner);
    if (origin.fish > 0) {
        start->scene = scene_scaled(start->scene, origin.fish, origin.fish_place, error);
    }
    return start->scene && scene_bake(start->scene, origin.baking, error);
}

// Of a draft whose fish come from a file. If its tank is fitted, it is to so many of each species.
static void take_counts(Scene *scene, const uint32_t counts[MAX_SPECIES], Warner warner) {
    for (uint32_t i = 0; i < scene->species_count; i++) {
        SceneSpecies *species = &scene->species[i];
        if (HAS(species, count) && PLACE(species, count).file != scene->file) {
            warn_at(warner, PLACE(species, count),
                    "count has no effect when the fish come from a file");
        }
        if (!HAS(&scene->world, size)) {
            species->count = counts[i];
            section_give(&species->section, &species->count, species->section.place);
        }
    }
}

static void reach_to(Scene *scene, const double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        scene->start_reach[axis] = fmax(scene->start_reach[axis], fabs(point[axis]));
    }
}

static void set_time(Checkpoint *start, double time) {
    // A difference in the last digits that were written is no offset.
    double offset = time - start->state.step * start->scene->world.time_step;
    start->scene->time_offset = fabs(offset) > 1e-10 * fabs(time) ? offset : 0;
}

static void warn_of_date(const Scene *scene, double time, Place place, Warner warner) {
    if (scene->keyframe_count > 0 && time > LATEST_KEYFRAME) {
        warn_at(
            warner, place,
            "its time is %.0f s, so every timed key holds its last value; count its times from 0",
            time);
    }
}

static bool load_table(Origin origin, Checkpoint *start, ShoalError *error) {
    Warner warner = origin.baking.warner;
    LastMoment moment = {0};
    uint32_t counts[MAX_SPECIES] = {0};
    double time = 0;
    // A scene with no species is refused as it is finished.
    bool ok = draft_scene(origin, start, error) &&
              path_list_add(&start->scene->inputs, origin.from, error) &&
              (start->scene->species_count == 0 ||
               last_moment_read(&moment, origin.from, start->scene, origin.tracks, warner, error));
    for (size_t i = 0; ok && i < moment.count; i++) {
        counts[moment.fish[i].last.fish.species]++;
        reach_to(start->scene, moment.fish[i].last.position);
    }
    if (ok) {
        take_counts(start->scene, counts, warner);
    }
    State *state = &start->state;
    ok = ok && finish_scene(origin, start, error) &&
         last_moment_to_state(&moment, start->scene, state, &time, warner, error);
    if (ok) {
        start->next_id = state->count ? state->fish[state->count - 1].motion.id + (uint64_t)1 : 0;
        set_time(start, time);
        warn_of_date(start->scene, time, (Place){origin.from, 0}, warner);
    }
    free(moment.fish);
    return ok;
}

// The stored scene's counts are those that its own tank was fitted to.
static void take_stored_fish(Scene *scene, const Checkpoint *stored, Warner warner) {
    uint32_t counts[MAX_SPECIES] = {0};
    for (uint32_t i = 0; i < scene->species_count; i++) {
        const SceneSpecies *species = &scene->species[i];
        int known = scene_find_species(stored->scene, species->section.name);
        counts[i] = known >= 0 ? stored->scene->species[known].count : 0;
        if (known < 0 && (species->count > 0 || !HAS(species, count))) {
            warn_at(warner, species->section.place,
                    "the checkpoint has no fish of this species, and none are spawned");
        }
    }
    double unit = (double)tank_of(stored->scene).unit;
    for (uint32_t i = 0; i < stored->state.count; i++) {
        int3 at = stored->state.fish[i].motion.position;
        reach_to(scene, (const double[]){at.x * unit, at.y * unit, at.z * unit});
    }
    take_counts(scene, counts, warner);
}

static void warn_of_changes(const Scene *scene, const Scene *stored, uint32_t model, Place place,
                            Warner warner) {
    if (scene->world.seed != stored->world.seed) {
        warn_at(warner, place,
                "it has another seed than the scene, so each fish's size, pace and wander change");
    }
    if (model < SAME_STEPS_SINCE || model > SHOAL_MODEL_VERSION) {
        warn_at(
            warner, place,
            "it comes from another version of the model, so the run goes on, but not to the bits "
            "that version would give");
    }
}

static bool load_checkpoint(Origin origin, Checkpoint *start, ShoalError *error) {
    Checkpoint stored;
    char *text = NULL;
    uint32_t model = 0;
    Place place = {origin.from, 0};
    bool ok = checkpoint_read(origin.from, &stored, &text, &model, error);
    if (!origin.name) {
        origin.name = origin.from;
        origin.text = text;
    }
    origin.baking.earlier = stored.scene;
    ok = ok && draft_scene(origin, start, error) &&
         forces_copy(&start->scene->forces, &stored.scene->forces, error);
    if (ok && origin.text == text) {
        scene_drop_lines(start->scene);
    }
    if (ok) {
        take_stored_fish(start->scene, &stored, origin.baking.warner);
    }
    ok = ok && finish_scene(origin, start, error) &&
         migrate_state(start->scene, &stored.state, stored.scene, &place, error);
    if (ok) {
        start->state = stored.state;
        start->next_id = stored.next_id;
        start->camera = stored.camera;
        set_time(start, scene_time(stored.scene, stored.state.step));
        // Worked out anew, it could differ in its last bits.
        if (start->scene->world.time_step == stored.scene->world.time_step) {
            start->scene->time_offset = stored.scene->time_offset;
        }
        stored.state = (State){0};
        warn_of_changes(start->scene, stored.scene, model, place, origin.baking.warner);
    }
    checkpoint_free(&stored);
    free(text);
    return ok;
}

bool origin_load(Origin origin, Checkpoint *start, ShoalError *error) {
    *start = (Checkpoint){0};
    if (!origin.from && !origin.text && origin.name && is_checkpoint(origin.name)) {
        origin.from = origin.name;
        origin.name = NULL;
    }
    bool has_table = origin.from && !is_checkpoint(origin.from);
    if (!has_table && (origin.tracks.columns || origin.tracks.scale > 0)) {
        return REJECT(
            error, origin.tracks.columns ? origin.tracks.columns_place : origin.tracks.scale_place,
            "--columns and --scale describe a table, and --from names none");
    }
    if (origin.from && !has_table) {
        return load_checkpoint(origin, start, error);
    }
    if (!origin.name) {
        return REJECT(error, ((Place){origin.from ? origin.from : "shoal", 0}),
                      "no scene is named, and only a checkpoint brings its own");
    }
    if (!origin.text && path_has_extension(origin.name, ".csv")) {
        return REJECT(error, ((Place){origin.name, 0}),
                      "a CSV is no scene; name one, and give this file with --from");
    }
    return has_table ? load_table(origin, start, error)
                     : draft_scene(origin, start, error) && finish_scene(origin, start, error);
}

// The least that a fish takes: in the state, and in the backend.
static bool check_memory(const Scene *scene, bool backend_is_in_host, ShoalError *error) {
    const double backend_bytes = 160;
    double each = (double)sizeof(Fish) + backend_is_in_host * backend_bytes;
    double count = (double)scene_fish_count(scene);
    double memory = os_memory();
    return count * each <= memory ||
           FAIL(error,
                "%.0f fish need %.1f GiB of memory, and this machine has %.1f; at most %.0f fit",
                count, ldexp(count * each, -30), ldexp(memory, -30), floor(memory / each));
}

bool origin_check_room(Checkpoint *start, const GlDevice *device, ShoalError *error) {
    if (start->state.fish) {
        return true;
    }
    if (device && !gpu_check_capacity(device, start->scene, error)) {
        return false;
    }
    start->next_id = scene_fish_count(start->scene);
    return check_memory(start->scene, !device, error);
}
