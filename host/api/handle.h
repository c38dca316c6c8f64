// What stands behind a ShoalWorld. The command line builds its worlds here too, and looks inside.
#ifndef SHOAL_API_HANDLE_H
#define SHOAL_API_HANDLE_H

#include "gl/headless.h"
#include "io/checkpoint.h"
#include "sim/world.h"

typedef enum { CONTEXT_BORROWED, CONTEXT_CALLERS, CONTEXT_OWN } ContextKind;

// A vector of the scene that has its new value, and whose next step starts from the old.
typedef struct {
    size_t offset; // in the Scene
    double from[3];
} Move;

enum { MAX_MOVES = 2 * MAX_OBSTACLES + MAX_SPECIES };

struct ShoalWorld {
    Checkpoint now; // whose state is as of the last handle_state
    bool is_read;   // whether nothing has changed since
    World *world;
    WorldOptions options;
    ContextKind context; // a borrowed device is not freed, and only an own one is made current
    bool tunes_while_stepping;
    Totals earlier; // of the worlds that this one replaced
    Move *moves;    // that the next step makes; room for MAX_MOVES
    size_t move_count;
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

// Every public function that does work lies between these two, in the C locale and in the world's
// context. `error` is never NULL.
typedef struct {
    ShoalWorld *handle;
    ShoalError *error;
    bool entered;
    void *locale;
    SavedContext context;
} Call;

Call call_begin(ShoalWorld *handle, ShoalError *error);
bool call_end(Call call, bool result);

// Where bad arguments come from.
#define CALLER ((Place){__func__, 0})

#endif
