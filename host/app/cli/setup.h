// What `view`, `verify`, `bench` and `checksums` do first. They work beneath the public header, so
// they load a scene and open a device themselves.
#pragma once

#include "api/handle.h"
#include "app/cli/world_def.h"
#include "gl/device.h"
#include "io/tracks/columns.h"

#define DEFAULT_SCENE "school"

// Start from a zeroed one. Each function below fills its own part, and setup_free frees them all.
typedef struct {
    WorldStart start;
    uint32_t fish;    // that its scene was scaled to, or 0
    GlDevice *device; // a headless one, or NULL
} Setup;

// Reads the scene and --from. `name` may be NULL with a checkpoint.
bool setup_read(Setup *setup, const char *name, const Options *options, ShoalError *error);
bool setup_device(Setup *setup, const Options *options, bool strict, ShoalError *error);
void setup_free(Setup *setup);

// Scales the scene that was read to the count that the device shows in real time.
bool setup_auto_count(Setup *setup, const Options *options, GlDevice *device, ShoalError *error);

bool setup_bake(Scene *scene, ShoalError *error); // setup_read does it
TrackOptions setup_tracks(const Options *options);
WarningHandler setup_warning_handler(void); // it prints on standard error

WorldOptions setup_world_options(const Options *options, BackendKind backend, GlDevice *device);

// The same on the backend that --backend names or that suits the device, which may be NULL.
WorldOptions setup_chosen_options(const Options *options, GlDevice *device);
