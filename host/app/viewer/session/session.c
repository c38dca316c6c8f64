// Opening a scene, and replacing its world and its renderer.
#include "app/viewer/session/session.h"

#include "base/embedded.h"
#include "io/load.h"
#include "io/tracks/recording.h"
#include "scene/save.h"

#include <stdlib.h>
#include <string.h>

static const double MAX_SNAPSHOT_BYTES = 512 << 20;
static const double SNAPSHOT_SHARE = 0.125; // of the machine's memory, if that is less

bool session_set_quality(Session *session, Quality quality, ShoalError *error) {
    bool ok = handle_set_quality(session->world, quality, error);
    session->quality = ok ? quality : session->quality;
    return ok;
}

bool session_replace_world(Session *session, Checkpoint start, ShoalError *error) {
    ShoalWorld *world = handle_create_interactive(start, session->options, session->quality,
                                                  session->on_warning, session->world, error);
    if (world) {
        shoal_destroy(session->world);
        session->world = world;
        session->is_exact = true;
        session->is_seeking = false;
        session->order_ticket = 0;
    }
    return world != NULL;
}

static bool is_scene_file(const Checkpoint *start) {
    const char *name = start->scene->file;
    return os_file_info(name).kind == FILE_REGULAR && !is_checkpoint(name) &&
           !(start->recording && strcmp(name, start->recording->path) == 0);
}

// A checkpoint, a recording or a pipe has no text to keep, so it gets one.
static bool find_text(const Session *session, Checkpoint *start, Document *document,
                      ShoalError *error) {
    const char *name = start->scene->file;
    if (is_scene_file(start) ||
        (embedded_find(embedded_scenes, name) && os_file_info(name).kind != FILE_REGULAR)) {
        if (!document_read(document, name, error)) {
            return false;
        }
        session_match(session, document, start);
        return true;
    }
    session_match(session, NULL, start);
    *document = (Document){.text = scene_text(start->scene, error)};
    return document->text != NULL;
}

// With no `text`, it is the source's.
static bool begin(Session *session, Checkpoint start, const char *text, ShoalError *error) {
    Document document = text ? document_of(text, ENCODING_BYTES) : (Document){0};
    UndoHistory history = {0};
    bool has_file = !text && is_scene_file(&start);
    bool has_given_start = start.state.fish && !start.recording;
    const char *name = start.scene->file;
    bool ok = (text || find_text(session, &start, &document, error)) &&
              (!document.failed || FAIL(error, "out of memory")) &&
              history_reserve(&history, error);
    if (!ok) {
        checkpoint_free(&start);
    }
    if (!ok || !session_replace_world(session, start, error)) {
        document_free(&document);
        history_free(&history);
        return false;
    }
    snprintf(session->source, sizeof session->source, "%s", name);
    session->has_file = has_file;
    session->file_is_unseen = false;
    session->stamp = os_file_info(name);
    session->file_hash = has_file ? scene_file_hash(name) : 0;
    history_free(&session->history);
    session->history = history;
    history_record(&session->history, document, "");
    document_free(&session->saved);
    session->saved = session_draft(session);
    session_survey(session);
    snapshots_clear(&session->snapshots);
    session->snapshots.max_bytes = (size_t)fmin(MAX_SNAPSHOT_BYTES, SNAPSHOT_SHARE * os_memory());
    session->keeps_snapshots = false;
    session->has_given_start =
        has_given_start && session_take_snapshot(session, error) && session->snapshots.count > 0;
    session->is_exact = session->has_given_start || !has_given_start;
    return true;
}

bool session_begin(Session *session, Checkpoint start, ShoalError *error) {
    return begin(session, start, NULL, error);
}

void session_end(Session *session) {
    shoal_destroy(session->world);
    history_free(&session->history);
    document_free(&session->saved);
    snapshots_clear(&session->snapshots);
    free(session->timed_keys);
}

bool session_open_text(Session *session, const char *name, const char *text, ShoalError *error) {
    if (strlen(name) >= sizeof session->loading) {
        return FAIL(error, "the path is longer than %d bytes", PATH_SIZE - 1);
    }
    snprintf(session->loading, sizeof session->loading, "%s", name);
    Checkpoint start;
    LoadOptions load = {
        .name = session->loading, .text = text, .baking.on_warning = session->on_warning};
    const GlDevice *device = session->options.gpu.device;
    load.baking.cache_folder = device ? device->cache_folder : NULL;
    if (!load_start(load, &start, error)) {
        checkpoint_free(&start);
        return false;
    }
    size_t override_count = session->override_count;
    uint32_t fish = session->fish;
    session->override_count = session->fish = 0;
    bool ok = begin(session, start, text, error);
    session->override_count = ok ? 0 : override_count;
    session->fish = ok ? 0 : fish;
    return ok;
}

bool session_open(Session *session, const char *name, ShoalError *error) {
    return session_open_text(session, name, NULL, error);
}

bool session_restart(Session *session, ShoalError *error) {
    if (session_is_replay(session)) {
        session->is_exact = true;
        session->is_seeking = false;
        return handle_rewind(session->world, error);
    }
    Scene *scene = session_parse(session, session_document(session), error);
    if (!scene || !scene_bake(scene,
                              (BakeOptions){.on_warning = session->on_warning,
                                            .earlier = session_scene(session)},
                              error)) {
        scene_free(scene);
        return false;
    }
    if (!session_replace_world(session, (Checkpoint){.scene = scene}, error)) {
        return false;
    }
    if (session->has_given_start) {
        snapshots_clear(&session->snapshots);
        session->has_given_start = false;
    }
    session_survey(session);
    return true;
}
