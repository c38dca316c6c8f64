#include "io/origin.h"

#include "base/output.h"
#include "io/state_csv.h"
#include "scene/scale.h"
#include "sim/migrate.h"

#include "base/os/os.h"
#include "sim/gpu/gpu.h"

#include <math.h>
#include <stdlib.h>

static void warn(const Origin *origin, Place place, const char *message) {
    if (origin->baking.warn) {
        origin->baking.warn(origin->baking.user, place, message);
    }
}

// Keys that are valid, and yet will not do what was meant.
static void warn_of_species(const Origin *origin, const Scene *scene, const SceneSpecies *species) {
    const Section *section = &species->section;
    if (section_has(section, species->center) && !section_has(section, species->spawn_size) &&
        !section_has(section, &species->spawn_radius) && species->model != STEERS_DRIVEN &&
        scene->world.walls != WALLS_OPEN) {
        warn(origin, section_place(section, species->center),
             "without spawn_radius or spawn_size, fish start throughout the tank, not at their "
             "center");
    }
    double cruise = species_speeds(species).cruise;
    if (section_has(section, &species->cruise_speed) && cruise > 0 &&
        cruise != species->cruise_speed) {
        warn(origin, section_place(section, &species->cruise_speed),
             "cruise_speed lies outside min_speed and max_speed, which win");
    }
    if (section_has(section, &species->count) && origin->from) {
        Place place = section_place(section, &species->count);
        if (place.file != scene->file) {
            warn(origin, place, "count has no effect when the fish come from a file");
        }
    }
}

static bool load_scene(Origin origin, Checkpoint *start, ShoalError *error) {
    start->scene =
        origin.text
            ? scene_parse(origin.name, origin.text, origin.overrides, origin.override_count, error)
            : scene_load(origin.name, origin.overrides, origin.override_count, error);
    for (uint32_t i = 0; start->scene && i < start->scene->species_count; i++) {
        warn_of_species(&origin, start->scene, &start->scene->species[i]);
    }
    if (start->scene && origin.fish > 0) {
        start->scene = scene_scaled(start->scene, origin.fish, origin.fish_place, error);
    }
    return start->scene && scene_bake(start->scene, origin.baking, error);
}

static void set_time(Checkpoint *start, double time) {
    // A difference in the last digits that were written is no offset.
    double offset = time - start->state.step * start->scene->world.time_step;
    start->time_offset = fabs(offset) > 1e-10 * fabs(time) ? offset : 0;
}

static bool load_csv(Origin origin, Checkpoint *start, ShoalError *error) {
    CsvNotes notes;
    State *state = &start->state;
    if (!state_csv_read(origin.from, start->scene, state, &notes, error)) {
        return false;
    }
    if (notes.warning[0]) {
        warn(&origin, (Place){origin.from, 0}, notes.warning);
    }
    if (state->count == 0) {
        warn(&origin, (Place){origin.from, 0}, "it has no rows, so there are no fish");
    }
    start->next_id = state->count ? state->fish[state->count - 1].motion.id + (uint64_t)1 : 0;
    set_time(start, notes.time);
    return true;
}

static void warn_of_changes(const Origin *origin, const Checkpoint *start, const Scene *stored) {
    const Scene *scene = start->scene;
    if (scene->world.seed != stored->world.seed) {
        warn(origin, (Place){origin->from, 0},
             "it has another seed than the scene, so each fish's size, pace and wander change");
    }
    for (const SceneSpecies *species = scene->species;
         species < scene->species + scene->species_count; species++) {
        if (species->count > 0 && scene_find_species(stored, species->section.name) < 0) {
            warn(origin, species->section.place,
                 "the checkpoint has no fish of this species, and none are spawned");
        }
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
    ok = ok && load_scene(origin, start, error) &&
         migrate_state(start->scene, &stored.state, stored.scene, &place, error);
    if (ok) {
        start->state = stored.state;
        start->next_id = stored.next_id;
        set_time(start, stored.time_offset + stored.state.step * stored.scene->world.time_step);
        stored.state = (State){0};
        warn_of_changes(&origin, start, stored.scene);
    }
    if (ok && model != SHOAL_MODEL_VERSION) {
        warn(&origin, place,
             "it comes from another version of the model, so the run goes on, but not to the bits "
             "that version would give");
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
    if (origin.from && is_checkpoint(origin.from)) {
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
    return load_scene(origin, start, error) && (!origin.from || load_csv(origin, start, error));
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
