// The fields of a ShoalWorld, and what the files of `api` call in each other.
#ifndef SHOAL_API_PRIVATE_H
#define SHOAL_API_PRIVATE_H

#include "api/handle.h"
#include "gl/headless.h"
#include "mesh/load.h"
#include "scene/edit/edit.h"

// A borrowed device is not freed, and only the world's own context is made current.
typedef enum { CONTEXT_BORROWED, CONTEXT_CALLERS, CONTEXT_OWN } ContextKind;

enum { NAME_SCENE, NAME_FROM, NAME_DEVICE, NAME_CACHE_FOLDER, NAME_KINDS };

struct ShoalWorld {
    Scene *scene; // baked
    World *world;
    WorldOptions options;
    struct Recording *recording; // if set, it moves the fish in place of the rules
    uint64_t next_id;            // for a fish that is added
    State state;                 // as of the last handle_state
    bool is_read;                // true while `state` is up to date
    Totals earlier;              // of the Worlds that edits have replaced
    MemoryMesh *meshes;
    WarningHandler on_warning; // for the files that an edit reads, and the device
    bool is_interactive;       // see handle_create_interactive
    bool tunes_while_stepping;
    bool has_warned_of_sampling;

    ContextKind context;
    struct Drawing *drawing;
    CameraState camera;  // for a renderer that is yet to be made; `sample` is 0 if it is stale
    bool follows;        // true if the renderer is kept up to date with every step and edit
    Quality quality;     // of such a renderer, if the scene says `auto`
    uint32_t generation; // see handle_generation
    bool has_stepped;    // in this generation

    // Each is made by the first call that needs it.
    struct Queries *queries;
    struct SpeciesModel *model;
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

// ---- handle.c ----

// Every public function that does work lies between these two, which enter the C locale, the
// world's OpenGL context and its count of threads. Unless `entered`, the handle may be NULL.
typedef struct {
    ShoalWorld *handle;
    ShoalError *error;
    Location where; // to blame for bad arguments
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

// The device that holds the fish, or NULL.
static inline GlDevice *handle_device(const ShoalWorld *handle) {
    return handle->options.backend == BACKEND_GPU ? handle->options.gpu.device : NULL;
}

// world_finish, which also calls `warn` the first time that a crowd was sampled.
bool handle_finish(ShoalWorld *handle, ShoalError *error);

// shoal_step within a call, and without tuning.
bool handle_step(ShoalWorld *handle, uint32_t steps, ShoalError *error);

// False for a world whose steps stay far below the limit of work, however its fish crowd.
bool handle_may_be_refused(const ShoalWorld *handle);

// Whether a finish or a poll could have a refusal or a sampled crowd to report.
bool handle_watches_crowds(const ShoalWorld *handle);

// Fish-steps that sampled a crowd since the handle was created, as of the last finish or poll.
static inline uint64_t handle_sampled(const ShoalWorld *handle) {
    return handle->earlier.crowded + handle->world->totals.crowded;
}

// What a checkpoint of this step holds. It borrows from the handle, so call handle_state first.
Checkpoint handle_checkpoint(ShoalWorld *handle);

// Replaces the World with one of this scene and these fish, and borrows the scene. After a failure
// the handle is as it was.
bool handle_rebuild(ShoalWorld *handle, const Scene *scene, const State *state, ShoalError *error);

// ---- create.c ----

// Gives a handle the device that its ShoalWorldDef asks for, unless it has one.
bool handle_open_device(ShoalWorld *handle, Location where, ShoalError *error);

// ---- edit.c ----

// Every change to the scene comes this way. After a failure the world is as it was.
bool handle_edit(ShoalWorld *handle, Edit edit, ShoalError *error);

// ---- fish.c, query.c and model.c ----

// `unit` is the tank's, and `length` the fish's own.
ShoalFish public_fish(const Fish *fish, double unit, double length);

// Saves the catches of a backend that is about to be replaced.
bool queries_keep_catches(ShoalWorld *handle, ShoalError *error);

// Both take NULL.
void queries_destroy(struct Queries *queries);
void species_model_destroy(struct SpeciesModel *model);

// ---- draw.c, or no_draw.c in a build without OpenGL ----

// What a renderer must know of a change. Only the last can bring another World.
typedef enum {
    CHANGED_KEYS,    // that a renderer reads in each frame
    CHANGED_COUNT,   // fish were added or removed
    CHANGED_SCENERY, // or the camera or the water: anything but the species
    CHANGED_SCENE,
} WorldChange;

// Makes the renderer now, on the handle's device, and sets `follows`.
bool drawing_start(ShoalWorld *handle, Quality quality, ShoalError *error);

// After each step, if `follows` is set.
void drawing_follow(ShoalWorld *handle);

// `world` has changed, and is or will be the handle's. With `follows`, this fails if the renderer
// cannot draw the new scene, and the caller then undoes the change.
bool drawing_update(ShoalWorld *handle, World *world, WorldChange change, ShoalError *error);

// From the renderer to ShoalWorld.camera, if the renderer is at this step, and back.
void drawing_save_camera(ShoalWorld *handle);
void drawing_restore_camera(ShoalWorld *handle);

void drawing_destroy(struct Drawing *drawing); // may be NULL

#endif
