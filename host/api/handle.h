// What stands behind a ShoalWorld. The program creates its worlds here, with options of its own.
#ifndef SHOAL_API_HANDLE_H
#define SHOAL_API_HANDLE_H

#include "gl/headless.h"
#include "io/checkpoint.h"
#include "mesh/memory.h"
#include "scene/edit/edit.h"
#include "sim/world.h"

typedef enum { CONTEXT_BORROWED, CONTEXT_CALLERS, CONTEXT_OWN } ContextKind;

// What a renderer must know of a change. Only the last can bring another World.
typedef enum {
    CHANGED_KEYS,    // that a renderer reads in each frame
    CHANGED_COUNT,   // fish were added or removed
    CHANGED_SCENERY, // or the camera or the water: anything but the species
    CHANGED_SCENE,
} WorldChange;

// What must change along with a world, such as its renderer. It is told last, and may refuse.
typedef struct {
    bool (*accept)(void *user, World *world, WorldChange change, ShoalError *error);
    void *user;
} WorldObserver;

enum { NAME_SCENE, NAME_FROM, NAME_DEVICE, NAME_CACHE_FOLDER, NAME_KINDS };

struct ShoalWorld {
    Checkpoint now; // whose state is as of the last handle_state
    bool is_read;   // whether nothing has changed since
    World *world;
    WorldOptions options;
    ContextKind context; // a borrowed device is not freed, and only an own one is made current
    bool tunes_while_stepping;
    bool told_of_sampling;
    Totals earlier;   // of the worlds that this one replaced
    bool clamps_fish; // into a tank that an edit shrinks, which is else refused
    WorldObserver observer;
    WarningHandler on_warning; // of the files that an edit reads
    MemoryMesh *meshes;

    // Each is made by the first call that needs it.
    struct Queries *queries;
    struct Drawing *drawing;
    struct LentModel *model;
    ShoalFish *fish; // shoal_read's
    size_t fish_room;
    char *value; // shoal_get's

    // From the ShoalWorldDef. A backend other than the gpu opens a device when it first draws.
    ShoalGlLoader gl_loader;
    void (*warn)(void *user, const char *message);
    void *user;
    char *names[NAME_KINDS]; // that the scene and the device borrow
    ShoalError unread;       // for a caller who passes none
};

// Takes over `start`, even after a failure, and spawns its fish if need be. Borrows the device.
ShoalWorld *handle_create(Checkpoint start, WorldOptions options, ShoalError *error);

// world_finish, which also tells `warn` the first time that a crowd was sampled.
bool handle_finish(ShoalWorld *handle, ShoalError *error);

// The same without a wait, so the gpu reports a step some calls late.
bool handle_poll(ShoalWorld *handle, ShoalError *error);

// Whether the call that has just failed did so because a step was refused.
static inline bool handle_was_refused(const ShoalWorld *handle) {
    return handle->world->totals.refusal.happened;
}

// False for a world whose steps are far from the limit, however its fish crowd.
bool handle_may_be_refused(const ShoalWorld *handle);

// Whether a finish or a poll could have something to tell of crowds.
static inline bool handle_watches_crowds(const ShoalWorld *handle) {
    return handle_may_be_refused(handle) || (handle->now.scene->world.crowds == CROWDS_SAMPLE &&
                                             handle->warn && !handle->told_of_sampling);
}

// Fish-steps since the handle was created, as of the last finish or poll.
static inline uint64_t handle_sampled(const ShoalWorld *handle) {
    return handle->earlier.crowded + handle->world->totals.crowded;
}

// What every user is told of those.
#define SAMPLED_CROWD                                                                              \
    "a crowd was so dense that its fish saw only a sample of it, as `crowds = sample` allows; "    \
    "their `neighbors` is an estimate"

// Reads the fish back, unless they are at hand.
const State *handle_state(ShoalWorld *handle, ShoalError *error);

// Puts the world in another state of its run. That of a replay may hold other ids.
bool handle_write(ShoalWorld *handle, const State *state, ShoalError *error);

// Goes on with this scene, these fish and these options. Takes over neither; the caller makes the
// scene Checkpoint.scene. After a failure the handle is as it was.
bool handle_rebuild(ShoalWorld *handle, const Scene *scene, const State *state,
                    WorldOptions options, ShoalError *error);

// Every change to the scene comes this way. After a failure the world is as it was.
bool handle_edit(ShoalWorld *handle, Edit edit, ShoalError *error);

// The same for a whole scene that names the same files, with no more work than its differences
// need. A species that is only renamed keeps its fish. Takes the scene over.
bool handle_replace(ShoalWorld *handle, Scene *scene, ShoalError *error);

// The same for a whole scene, whose files are read anew. Takes it over; NULL is a failure to load
// it.
bool handle_reload(ShoalWorld *handle, Scene *scene, ShoalError *error);

// Tells the observer and, unless that refuses, what draws for the library.
bool handle_notify(ShoalWorld *handle, World *world, WorldChange change, ShoalError *error);

// Gives a handle the device that its ShoalWorldDef asks for, unless it has one.
bool handle_open_device(ShoalWorld *handle, Location where, ShoalError *error);

// That holds the fish, or NULL.
static inline GlDevice *handle_device(const ShoalWorld *handle) {
    return handle->options.backend == BACKEND_GPU ? handle->options.gpu.device : NULL;
}

// Every public function that does work lies between these two, in the C locale, in the world's
// context and with its count of threads. Unless the call was `entered`, the handle may be NULL.
typedef struct {
    ShoalWorld *handle;
    ShoalError *error;
    Location where; // where bad arguments come from
    bool entered;
    void *locale;
    int threads; // the caller's own count for OpenMP
    SavedContext context;
    int textures[KEPT_UNITS]; // the caller's
} Call;

Call call_begin(ShoalWorld *handle, ShoalError *error, const char *function);
bool call_end(Call call, bool result);

#define CALL_BEGIN(handle, error) call_begin(handle, error, __func__)

// Whether the call was entered, with an argument that is not NULL.
#define CALL_HAS(call, argument)                                                                   \
    ((call).entered &&                                                                             \
     ((argument) || REJECT((call).error, (call).where, "`%s` is NULL", #argument)))

bool call_has_species(Call call, uint32_t species);

#endif
