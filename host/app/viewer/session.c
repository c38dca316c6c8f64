#include "app/viewer/session.h"

#include "base/output.h"
#include "io/origin.h"
#include "io/tracks/replay.h"
#include "render/quality.h"
#include "scene/save.h"
#include "scene/scale.h"
#include "scene/warnings.h"

#include <string.h>

static bool replace_renderer(void *user, World *world, WorldChange change, ShoalError *error) {
    Session *session = user;
    GlDevice *device = session->options.gpu.device;
    if (change == CHANGED_KEYS) {
        return true;
    }
    Renderer *renderer = renderer_create(world, device, quality_for(device), error);
    if (renderer) {
        renderer_destroy(session->renderer);
        session->renderer = renderer;
        session->generation++;
    }
    return renderer != NULL;
}

// Takes over `start`, which is of no use unless all is `ok` so far.
static bool replace_world(Session *session, Checkpoint start, bool ok, ShoalError *error) {
    if (!ok) {
        checkpoint_free(&start);
        return false;
    }
    if (start.recording) {
        start.recording->loops = true;
    }
    WorldOptions options = session->options;
    options.gpu.earlier = session->world ? &session_world(session)->backend->tuning : NULL;
    ShoalWorld *world = handle_create(start, options, error);
    ok = world && replace_renderer(session, world->world, CHANGED_SCENE, error);
    shoal_destroy(ok ? session->world : world);
    if (ok) {
        renderer_restore(session->renderer, &world->now.camera);
        world->clamps_fish = true;
        world->warner = session->warner;
        world->observer = (WorldObserver){replace_renderer, session};
        session->world = world;
    }
    return ok;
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

bool session_begin(Session *session, Checkpoint start, ShoalError *error) {
    adopt_source(session, start.scene->file);
    adopt_counts(start.scene, &start.state);
    return replace_world(session, start, true, error);
}

void session_end(Session *session) {
    renderer_destroy(session->renderer);
    shoal_destroy(session->world);
}

bool session_open(Session *session, const char *name, ShoalError *error) {
    snprintf(session->loading, sizeof session->loading, "%s", name);
    Checkpoint start;
    bool ok = origin_load((Origin){.name = session->loading, .baking.warner = session->warner},
                          &start, error);
    if (ok) {
        adopt_counts(start.scene, &start.state);
    }
    if (!replace_world(session, start, ok, error)) {
        return false;
    }
    session->override_count = 0;
    session->fish = 0;
    adopt_source(session, session->loading);
    return true;
}

static bool rewind_replay(Session *session, ShoalError *error) {
    ShoalWorld *world = session->world;
    Checkpoint *now = &world->now;
    if (!handle_state(world, error)) {
        return false;
    }
    now->scene->time_offset = now->recording->first_time;
    now->state.step = 0;
    replay_seek(now->recording, now->scene, NULL, &now->state);
    world_write(world->world, &now->state);
    return replace_renderer(session, world->world, CHANGED_SCENE, error);
}

// The recording's fish and counts go with the scene, so both are read anew.
static bool reload_replay(Session *session, ShoalError *error) {
    const char *path = session->world->now.recording->path;
    Origin origin = {.name = strcmp(session->source, path) == 0 ? NULL : session->source,
                     .replay = path,
                     .overrides = session->overrides,
                     .override_count = session->override_count,
                     .baking.warner = session->warner,
                     .tracks = session->tracks};
    Checkpoint start;
    bool ok = origin_load(origin, &start, error);
    if (ok) {
        adopt_counts(start.scene, &start.state);
    }
    return replace_world(session, start, ok, error);
}

bool session_restart(Session *session, ShoalError *error) {
    if (session->world->now.recording) {
        return rewind_replay(session, error);
    }
    Scene *scene = scene_edited(session_scene(session), NULL, error);
    bool ok = scene && scene_bake(scene, (BakeOptions){.earlier = session_scene(session)}, error);
    return replace_world(session, (Checkpoint){.scene = scene}, ok, error);
}

bool session_step(Session *session, uint32_t steps, ShoalError *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < steps; i++) {
        ok = shoal_step(session->world, 1, error);
        renderer_follow(session->renderer);
    }
    return ok;
}

bool session_edit(Session *session, Edit edit, ShoalError *error) {
    return handle_edit(session->world, edit, error);
}

bool session_reload(Session *session, ShoalError *error) {
    if (session->world->now.recording) {
        return reload_replay(session, error);
    }
    Scene *scene = scene_load(session->source, session->overrides, session->override_count, error);
    if (scene) {
        scene_warn(scene, session->warner);
    }
    if (scene && session->fish > 0) {
        scene = scene_scaled(scene, session->fish, (Place){session->source, 0}, error);
    }
    return handle_reload(session->world, scene, error);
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
    snprintf(folder, sizeof folder, "%.*s.", (int)(os_file_name(path) - path), path);
    Output output;
    const Recording *recording = session->world->now.recording;
    if ((recording && !output_spares(path, recording->path, (Place){path, 0}, error)) ||
        !output_open(&output, path, error)) {
        return false;
    }
    scene_write(output.file, session_scene(session), folder);
    if (!output_commit(&output, error)) {
        return false;
    }
    session->override_count = 0;
    session->fish = 0;
    adopt_source(session, path);
    return true;
}
