// What stands behind a ShoalWorld. The program creates its worlds here, with options of its own.
#ifndef SHOAL_API_HANDLE_H
#define SHOAL_API_HANDLE_H

#include "gl/headless.h"
#include "io/checkpoint.h"
#include "scene/edit.h"
#include "sim/world.h"

typedef enum { CONTEXT_BORROWED, CONTEXT_CALLERS, CONTEXT_OWN } ContextKind;

// What must change along with a world, such as its renderer. It is told last, and may refuse.
typedef struct {
    bool (*accept)(void *user, World *world, ShoalError *error);
    void *user;
} WorldObserver;

struct ShoalWorld {
    Checkpoint now; // whose state is as of the last handle_state
    bool is_read;   // whether nothing has changed since
    World *world;
    WorldOptions options;
    ContextKind context; // a borrowed device is not freed, and only an own one is made current
    bool tunes_while_stepping;
    Totals earlier;   // of the worlds that this one replaced
    bool clamps_fish; // into a tank that an edit shrinks, which is else refused
    WorldObserver observer;
    Warner warner;   // of the files that an edit reads
    ShoalFish *fish; // shoal_read's
    size_t fish_room;
    char *names[2];     // that the scene borrows
    char *cache_folder; // that the device does
    ShoalError unread;  // for a caller who passes none
};

// Takes over `start`, even after a failure, and spawns its fish if need be. Borrows the device.
ShoalWorld *handle_create(Checkpoint start, WorldOptions options, ShoalError *error);

// Reads the fish back, unless they are at hand.
const State *handle_state(ShoalWorld *handle, ShoalError *error);

// Goes on with this scene, these fish and these options. Takes over neither; the caller makes the
// scene Checkpoint.scene. After a failure the handle is as it was.
bool handle_rebuild(ShoalWorld *handle, const Scene *scene, const State *state,
                    WorldOptions options, ShoalError *error);

// Every change to the scene comes this way. After a failure the world is as it was.
bool handle_edit(ShoalWorld *handle, Edit edit, ShoalError *error);

// The same for a whole scene, whose files are read anew. Takes it over; NULL is a failure to load
// it.
bool handle_reload(ShoalWorld *handle, Scene *scene, ShoalError *error);

static inline bool handle_notify(const ShoalWorld *handle, World *world, ShoalError *error) {
    return !handle->observer.accept || handle->observer.accept(handle->observer.user, world, error);
}

// That holds the fish, or NULL.
static inline GlDevice *handle_device(const ShoalWorld *handle) {
    return handle->options.backend == BACKEND_GPU ? handle->options.gpu.device : NULL;
}

// Every public function that does work lies between these two, in the C locale, in the world's
// context and with its count of threads. `error` is never NULL.
typedef struct {
    ShoalWorld *handle;
    ShoalError *error;
    bool entered;
    void *locale;
    int threads; // the caller's own count for OpenMP
    SavedContext context;
    int textures[KEPT_UNITS]; // the caller's
} Call;

Call call_begin(ShoalWorld *handle, ShoalError *error);
bool call_end(Call call, bool result);

// Where bad arguments come from.
#define CALLER ((Place){__func__, 0})

#endif
