// The world that is being played, with its renderer and its file. Whatever fails leaves all three
// as they were.
#ifndef SHOAL_APP_VIEWER_SESSION_H
#define SHOAL_APP_VIEWER_SESSION_H

#include "api/handle.h"
#include "io/tracks/columns.h"
#include "render/renderer.h"

typedef struct {
    WorldOptions options;
    ShoalWorld *world;
    Renderer *renderer;
    uint32_t generation; // of the renderer, so that what hangs on it can tell that it was replaced
    char source[PATH_SIZE]; // a file, or a built-in scene
    char loading[PATH_SIZE];
    int64_t stamp;             // of the file, as it was last read or written
    const Override *overrides; // borrowed; they go with the source
    size_t override_count;
    uint32_t fish; // so does the count that it is scaled to, or 0
    Warner warner;
    TrackOptions tracks; // of the recording that is replayed, if there is one
} Session;

// Takes over `start`, even if it fails. Set the options and the overrides first. The session must
// stay where it is.
bool session_begin(Session *session, Checkpoint start, ShoalError *error);
void session_end(Session *session);

// Another file or built-in scene, from its start.
bool session_open(Session *session, const char *name, ShoalError *error);
bool session_restart(Session *session, ShoalError *error);

bool session_step(Session *session, uint32_t steps, ShoalError *error);

// These keep the fish that there are.
bool session_edit(Session *session, Edit edit, ShoalError *error);
bool session_reload(Session *session, ShoalError *error);

// Whether the file has changed since it was last asked.
bool session_file_changed(Session *session);

// The file becomes the source.
bool session_save(Session *session, const char *path, ShoalError *error);

static inline Scene *session_scene(const Session *session) {
    return session->world->now.scene;
}

static inline World *session_world(const Session *session) {
    return session->world->world;
}

#endif
