// What every command that simulates does first: from options to a scene, its fish and a device.
#ifndef SHOAL_APP_CLI_SETUP_H
#define SHOAL_APP_CLI_SETUP_H

#include "api/private.h"
#include "app/cli/options.h"
#include "io/tracks/columns.h"
#include "scene/files/bake.h"

#define DEFAULT_SCENE "school"

// Start from a zeroed one. Each function below fills its own part, and setup_free frees them all.
typedef struct {
    Checkpoint start; // until the world takes it over
    uint32_t fish;    // that its scene was scaled to, or 0
    GlDevice *device; // a headless one, or NULL
    ShoalWorld *world;
} Setup;

// Reads the scene and --from. This comes early, since bad input should not wait for a device.
// `name` may be NULL with a checkpoint.
bool setup_load(Setup *setup, const char *name, const Options *options, ShoalError *error);
bool setup_bake(Scene *scene, ShoalError *error); // setup_load does it
bool setup_device(Setup *setup, const Options *options, bool strict, ShoalError *error);
bool setup_world(Setup *setup, const Options *options, ShoalError *error);
void setup_free(Setup *setup);

// The two halves of setup_load, for a command that has a device of its own.
bool setup_read(Setup *setup, const char *name, const Options *options, ShoalError *error);
bool setup_auto_count(Setup *setup, const Options *options, GlDevice *device, ShoalError *error);
bool setup_wants_auto_count(const Options *options);

// Rejects a command line with neither a scene nor a start.
bool setup_require_scene(const Options *options, ShoalError *error);

// Whether the environment asks for GlDevice.strict.
bool setup_wants_strict(void);

TrackOptions setup_tracks(const Options *options);

// It prints on standard error.
WarningHandler setup_warning_handler(void);

// For GlDevice.cache_folder.
const char *setup_cache_folder(void);

WorldOptions setup_world_options(const Options *options, BackendKind backend, GlDevice *device);

// The same on the backend that --backend names or that suits the device, which may be NULL.
WorldOptions setup_chosen_options(const Options *options, GlDevice *device);

#endif
