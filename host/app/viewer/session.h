// The scene that is being played, with its world and renderer. Whatever fails leaves all three as
// they were.
#ifndef SHOAL_APP_VIEWER_SESSION_H
#define SHOAL_APP_VIEWER_SESSION_H

#include "render/renderer.h"
#include "scene/keys.h"

typedef struct {
    Scene *scene;
    World *world;
    Renderer *renderer;
} Show;

typedef struct {
    GlDevice *device;
    uint32_t search; // SEARCH_AUTO, or one to keep to
    Show show;
    uint32_t shows;         // counts them, so that what hangs on one can tell that it was replaced
    char source[PATH_SIZE]; // a file, or a built-in scene
    char loading[PATH_SIZE];
    int64_t stamp;             // of the file, as it was last read or written
    const Override *overrides; // borrowed; they go with the source
    size_t override_count;
} Session;

// Takes over the baked `scene` and `start`, even if it fails. Set `device`, `search` and the
// overrides first.
bool session_begin(Session *session, Scene *scene, State start, ShoalError *error);
void session_end(Session *session);

// Another file or built-in scene, from its start.
bool session_open(Session *session, const char *name, ShoalError *error);
bool session_restart(Session *session, ShoalError *error);

// These keep the fish that there are. `section` is the present scene's, and a NULL value is the
// default.
bool session_set(Session *session, const Section *section, const Key *key, const char *value,
                 ShoalError *error);
bool session_reload(Session *session, ShoalError *error);

// Whether the file has changed since it was last asked.
bool session_file_changed(Session *session);

// The file becomes the source.
bool session_save(Session *session, const char *path, ShoalError *error);

#endif
