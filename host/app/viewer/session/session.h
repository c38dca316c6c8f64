// The scene that is being edited: its text, the world that runs it, and that world's renderer. The
// world's scene is always what the text loads as. Whatever fails leaves all three as they were.
#ifndef SHOAL_APP_VIEWER_SESSION_H
#define SHOAL_APP_VIEWER_SESSION_H

#include "api/handle.h"
#include "app/viewer/session/history.h"
#include "app/viewer/session/snapshots.h"
#include "base/os/os.h"
#include "io/tracks/columns.h"
#include "render/renderer.h"

// A line of the text that has an @.
typedef struct {
    const Section *section; // of the world's scene
    const Key *key;
    double time;
} TimedKey;

typedef struct {
    WorldOptions options;
    ShoalWorld *world;
    uint32_t order_ticket; // that world's open query for the plots, or 0
    Quality quality;       // for a scene that says auto; auto here suits the device

    char source[PATH_SIZE]; // a file, or a built-in scene
    char loading[PATH_SIZE];
    bool has_file;             // whether the source is a scene's file, which a save replaces
    bool file_is_unseen;       // it holds changes that are not in the text, and nobody dropped
    FileInfo stamp;            // of the file, as it was last read or written
    uint64_t file_hash;        // of the text in it that the edits started from, or 0 with no file
    const Override *overrides; // borrowed; they go with the source
    size_t override_count;
    uint32_t fish; // so does the count that it is scaled to, or 0
    WarningHandler on_warning;
    TrackOptions tracks; // of the recording that is replayed, if there is one

    UndoHistory history;
    Document saved;       // the text with no edits to lose; empty if any text has some
    TimedKey *timed_keys; // by section, key and time
    size_t timed_key_count;
    char warnings[1024]; // about the scene, a line for each

    Snapshots snapshots;
    bool keeps_snapshots; // from the first seek on, since each waits for the GPU
    bool is_exact;        // whether the fish are where a run of the text has them
    bool has_given_start; // its first snapshot holds fish from a file
    uint32_t target;      // the step that is being sought
    bool is_seeking;
} Session;

static inline Scene *session_scene(const Session *session) {
    return handle_scene(session->world);
}

static inline World *session_world(const Session *session) {
    return handle_world(session->world);
}

static inline const Document *session_document(const Session *session) {
    return &session->history.revisions[session->history.current].document;
}

static inline bool session_is_replay(const Session *session) {
    return handle_recording(session->world) != NULL;
}

// ---- session.c ----

// Both take over `start`, even if they fail. Set the options and the overrides first. The session
// must stay where it is. The second leaves the text as it is.
bool session_begin(Session *session, Checkpoint start, ShoalError *error);
bool session_replace_world(Session *session, Checkpoint start, ShoalError *error);
void session_end(Session *session);

// Another file or built-in scene, from its start; or with a `text`, a scene that has no file yet.
bool session_open(Session *session, const char *name, ShoalError *error);
bool session_open_text(Session *session, const char *name, const char *text, ShoalError *error);

bool session_restart(Session *session, ShoalError *error);
bool session_set_quality(Session *session, Quality quality, ShoalError *error);

// ---- session_edit.c. The fish that there are swim on. ----

// A copy of the text, to change and commit.
Document session_draft(const Session *session);

typedef enum {
    COMMIT_FINAL,
    // Part of a drag, which is undone as one with the final commit that follows. It is left out if
    // it needs a new world or renderer, which is too slow to follow the pointer.
    COMMIT_PREVIEW,
} CommitKind;

// Takes over the draft.
bool session_commit(Session *session, Document draft, const char *label, CommitKind kind,
                    ShoalError *error);

// `way` is -1 for undo and 1 for redo. There must be something that way.
bool session_undo(Session *session, int way, ShoalError *error);

// Takes back a drag that has had no final commit.
bool session_cancel(Session *session, ShoalError *error);

// The scene of a text, not yet baked.
Scene *session_parse(const Session *session, const Document *document, ShoalError *error);

// After the text or the scene has changed.
void session_survey(Session *session);

// The first of a key's timed values, and how many it has.
const TimedKey *session_track(const Session *session, const Section *section, const Key *key,
                              size_t *count);

// ---- session_file.c ----

// Of a scene file's text, or 0 if it cannot be read.
uint64_t scene_file_hash(const char *path);

// Of a path without its extension.
int stem_length(const char *path);

// The first of STEMsuffix.ini, STEMsuffix-2.ini and so on that no file has.
void free_scene_path(const char *source, const char *suffix, char *path, size_t size);

bool session_is_edited(const Session *session);

// Whether the file has changed since it was last asked.
bool session_file_changed(Session *session);

// Takes the file's text in place of the session's, as an edit that can be undone.
bool session_reload(Session *session, ShoalError *error);

// The file becomes the source.
bool session_save(Session *session, const char *path, ShoalError *error);

// Writes into a scene's text what the options and a file's fish have made of it.
void session_match(const Session *session, Document *document, Checkpoint *start);

// ---- session_time.c ----

bool session_step(Session *session, uint32_t steps, ShoalError *error);

// Sets out for where a run of the text is at a time. session_catch_up takes up to so many steps of
// the way, for as long as `is_seeking`.
bool session_seek(Session *session, double time, ShoalError *error);
bool session_catch_up(Session *session, uint32_t steps, ShoalError *error);

// Keeps the present state, if it is one to keep.
bool session_take_snapshot(Session *session, ShoalError *error);

// After a change that gives another run.
void session_forget_run(Session *session);

// In seconds: of the world, or while seeking, where it is bound.
double session_time(const Session *session);

#endif
