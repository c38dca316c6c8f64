// The session and its file: saving it, and taking up what another program has written.
#include "app/viewer/session/session.h"

#include "base/hash.h"
#include "base/output.h"
#include "base/text.h"
#include "io/load.h"
#include "io/tracks/recording.h"
#include "scene/builder.h"
#include "scene/edit/edit.h"

#include <string.h>

// Fish from a file replace the scene's counts. The tank must then stay as it was fitted to them.
static void adopt_fish(Scene *scene, const State *start) {
    uint32_t counts[MAX_SPECIES];
    state_counts(start, counts);
    for (uint32_t i = 0; i < scene->species_count; i++) {
        SceneSpecies *species = &scene->species[i];
        if (species->count != counts[i]) {
            species->count = counts[i];
            section_give(&species->section, &species->count, species->section.where);
        }
    }
    scene_pin_tank(scene);
}

void session_match(const Session *session, Document *document, Checkpoint *start) {
    if (start->state.fish) {
        adopt_fish(start->scene, &start->state);
    }
    if (document && (start->state.fish || session->override_count > 0 || session->fish > 0)) {
        document_match(document, start->scene);
    }
}

uint64_t scene_file_hash(const char *path) {
    Document document;
    ShoalError unread;
    if (os_file_info(path).kind != FILE_REGULAR || !document_read(&document, path, &unread)) {
        return 0;
    }
    uint64_t hash = hash_text(HASH_START, document.text);
    document_free(&document);
    return hash;
}

int stem_length(const char *path) {
    const char *dot = strrchr(os_file_name(path), '.');
    return (int)(dot ? (size_t)(dot - path) : strlen(path));
}

void free_scene_path(const char *source, const char *suffix, char *path, size_t size) {
    int number = 1;
    do {
        *path = '\0';
        text_append(path, size - 16, "%.*s%s", stem_length(source), source, suffix);
        text_append(path, size, number > 1 ? "-%d.ini" : ".ini", number);
        number++;
    } while (os_file_info(path).kind != FILE_ABSENT);
}

bool session_is_edited(const Session *session) {
    return !session->saved.text ||
           strcmp(session->saved.text, session_document(session)->text) != 0;
}

bool session_file_changed(Session *session) {
    FileInfo info = os_file_info(session->source);
    if (!session->has_file || info.kind != FILE_REGULAR ||
        (info.modified == session->stamp.modified && info.size == session->stamp.size)) {
        return false;
    }
    session->stamp = info;
    session->file_is_unseen = true;
    return true;
}

// The recording's fish and counts go with the scene, so both are read anew.
static bool reload_replay(Session *session, Document *document, ShoalError *error) {
    LoadOptions load = {.name = session->source,
                        .text = document->text,
                        .replay = handle_recording(session->world)->path,
                        .overrides = session->overrides,
                        .override_count = session->override_count,
                        .baking.on_warning = session->on_warning,
                        .tracks = session->tracks};
    Checkpoint start;
    if (!load_start(load, &start, error)) {
        checkpoint_free(&start);
        return false;
    }
    session_match(session, document, &start);
    return session_replace_world(session, start, error);
}

static bool reload_scene(Session *session, Document *document, ShoalError *error) {
    Scene *scene = scene_parse(session->source, document->text, session->overrides,
                               session->override_count, error);
    if (scene) {
        scene_warn(scene, session->on_warning);
    }
    if (scene && session->fish > 0) {
        scene = scene_scaled(scene, session->fish, (Location){session->source, 0}, error);
    }
    if (scene) {
        session_match(session, document, &(Checkpoint){.scene = scene});
    }
    return handle_reload(session->world, scene, error);
}

static void mark_saved(Session *session) {
    document_free(&session->saved);
    session->saved = session_draft(session);
    session->file_is_unseen = false;
    session->file_hash = scene_file_hash(session->source);
}

bool session_reload(Session *session, ShoalError *error) {
    Document document;
    if (!history_reserve(&session->history, error) ||
        !document_read(&document, session->source, error)) {
        return false;
    }
    if (!(session_is_replay(session) ? reload_replay : reload_scene)(session, &document, error)) {
        document_free(&document);
        return false;
    }
    history_close(&session->history);
    history_record(&session->history, document, "the reload");
    session->history.is_open = true; // so that one which changed nothing is dropped
    history_close(&session->history);
    session_forget_run(session);
    session_survey(session);
    mark_saved(session);
    return true;
}

static bool check_target(const Session *session, const char *path, ShoalError *error) {
    const Recording *recording = handle_recording(session->world);
    Location where = {path, 0};
    if (strlen(path) >= sizeof session->source) {
        return FAIL(error, "the path is longer than %d bytes", PATH_SIZE - 1);
    }
    // One scene may be saved over another, which the window asks about.
    return path_has_extension(path, ".ini") ||
           (session->has_file && path_is_same_file(path, session->source)) ||
           ((!recording || output_check_not_input(path, recording->path, where, error)) &&
            scene_check_output(session_scene(session), path, where, error));
}

bool session_save(Session *session, const char *path, ShoalError *error) {
    Document document = session_draft(session);
    document_relocate(&document, session->source, path);
    bool ok = check_target(session, path, error) && document_write(&document, path, error);
    document_free(&document);
    if (!ok) {
        return false;
    }
    history_close(&session->history);
    for (size_t i = 0; i < session->history.count; i++) {
        document_relocate(&session->history.revisions[i].document, session->source, path);
    }
    memmove(session->source, path, strlen(path) + 1);
    session->override_count = 0;
    session->fish = 0;
    session->has_file = true;
    session->stamp = os_file_info(session->source);
    mark_saved(session);
    return true;
}
