#include "app/viewer/session.h"

#include "base/os/os.h"
#include "base/output.h"
#include "io/origin.h"
#include "render/quality.h"
#include "scene/bake.h"
#include "scene/save.h"
#include "sim/gpu/gpu.h"
#include "sim/migrate.h"

#include <string.h>

static void show_free(Show *show) {
    renderer_destroy(show->renderer);
    world_destroy(show->world);
    scene_free(show->scene);
    *show = (Show){0};
}

// Takes over the scene and the start, which are of no use unless all is `ok` so far.
static bool put_on(Session *session, Scene *scene, State start, bool ok, ShoalError *error) {
    Show show = {.scene = scene};
    WorldOptions options = world_default_options(BACKEND_GPU);
    options.gpu.device = session->device;
    options.gpu.search = session->search;
    options.gpu.earlier = session->show.world ? &session->show.world->backend->tuning : NULL;
    show.world = ok ? world_create(scene, &start, options, error) : NULL;
    state_free(&start);
    show.renderer = show.world ? renderer_create(show.world, session->device,
                                                 quality_for(session->device), error)
                               : NULL;
    if (!show.renderer) {
        show_free(&show);
        return false;
    }
    show_free(&session->show);
    session->show = show;
    session->shows++;
    return true;
}

static bool prepare(const Session *session, Scene *scene, const Scene *earlier, ShoalError *error) {
    return scene && scene_bake(scene, (BakeOptions){.earlier = earlier}, error) &&
           gpu_check_capacity(session->device, scene, error);
}

static bool start_afresh(Session *session, Scene *scene, const Scene *earlier, ShoalError *error) {
    return put_on(session, scene, (State){0}, prepare(session, scene, earlier, error), error);
}

static bool carry_on(Session *session, Scene *scene, bool prepared, ShoalError *error) {
    State start = {0};
    State now = {0};
    bool ok = prepared && world_read(session->show.world, &now, error) &&
              migrate_fish(scene, &start, session->show.scene, &now, error);
    state_free(&now);
    return put_on(session, scene, start, ok, error);
}

static void adopt_source(Session *session, const char *name) {
    snprintf(session->source, sizeof session->source, "%s", name);
    session_file_changed(session);
}

// Fish from a file replace the scene's counts. The tank must then stay as it was fitted.
static void adopt_counts(Scene *scene, const State *start) {
    uint32_t counts[MAX_SPECIES];
    state_counts(start, counts);
    for (uint32_t i = 0; start->fish && i < scene->species_count; i++) {
        SceneSpecies *species = &scene->species[i];
        if (species->count != counts[i]) {
            species->count = counts[i];
            section_give(&species->section, &species->count, species->section.place);
            scene_pin_tank(scene);
        }
    }
}

bool session_begin(Session *session, Scene *scene, State start, ShoalError *error) {
    adopt_source(session, scene->file);
    adopt_counts(scene, &start);
    return put_on(session, scene, start, true, error);
}

void session_end(Session *session) {
    show_free(&session->show);
}

bool session_open(Session *session, const char *name, ShoalError *error) {
    snprintf(session->loading, sizeof session->loading, "%s", name);
    Checkpoint start;
    bool ok = origin_load((Origin){.name = session->loading}, &start, error) &&
              origin_check_room(&start, session->device, error);
    if (ok) {
        adopt_counts(start.scene, &start.state);
    }
    if (!put_on(session, start.scene, start.state, ok, error)) {
        return false;
    }
    session->override_count = 0;
    adopt_source(session, session->loading);
    return true;
}

bool session_restart(Session *session, ShoalError *error) {
    const Scene *scene = session->show.scene;
    return start_afresh(session, scene_with(scene, NULL, NULL, NULL, error), scene, error);
}

bool session_set(Session *session, const Section *section, const Key *key, const char *value,
                 ShoalError *error) {
    Show *show = &session->show;
    Scene *scene = scene_with(show->scene, section, key, value, error);
    bool prepared = prepare(session, scene, show->scene, error);
    // A heightmap's size is the one key that can be timed elsewhere and yet needs a new mesh.
    bool rebakes = section->kind == SECTION_OBSTACLE &&
                   ((const SceneObstacle *)section)->baked_sdf &&
                   key->offset == offsetof(SceneObstacle, size);
    if (!prepared || !key->timed || rebakes || !world_can_update(show->world, scene)) {
        return carry_on(session, scene, prepared, error);
    }
    if (!world_update(show->world, scene, error)) {
        scene_free(scene);
        return false;
    }
    renderer_update(show->renderer);
    scene_free(show->scene);
    show->scene = scene;
    return true;
}

bool session_reload(Session *session, ShoalError *error) {
    Scene *scene = scene_load(session->source, session->overrides, session->override_count, error);
    return carry_on(session, scene, prepare(session, scene, NULL, error), error);
}

bool session_file_changed(Session *session) {
    FileInfo info = os_file_info(session->source);
    if (info.kind != FILE_REGULAR || path_has_extension(session->source, ".shoal") ||
        info.modified == session->stamp) {
        return false;
    }
    session->stamp = info.modified;
    return true;
}

bool session_save(Session *session, const char *path, ShoalError *error) {
    char folder[PATH_SIZE];
    const char *slash = strrchr(path, '/');
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    Output output;
    if (!output_open(&output, path, error)) {
        return false;
    }
    scene_write(output.file, session->show.scene, folder);
    if (!output_commit(&output, error)) {
        return false;
    }
    session->override_count = 0;
    adopt_source(session, path);
    return true;
}
