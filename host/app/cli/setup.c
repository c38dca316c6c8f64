#include "app/cli/setup.h"

#include "app/cli/commands.h"
#include "app/cli/progress.h"
#include "app/cli/real_time.h"
#include "base/os/os.h"
#include "io/load.h"
#include "io/sink.h"
#include "scene/edit/edit.h"

#include <stdlib.h>

bool setup_require_scene(const Options *options, ShoalError *error) {
    return options->operands[0] || options->from || options->replay ||
           REJECT(error, argument_location(1),
                  "no scene is named; usage: shoal %s %s. `shoal scenes` lists the built-in ones",
                  options->command->name, options->command->usage);
}

typedef struct {
    const SceneObstacle *obstacle;
    char label[NAME_SIZE + 8];
    Progress progress;
} Baking;

static void show_baking(void *user, const SceneObstacle *obstacle, double share) {
    Baking *baking = user;
    if (baking->obstacle != obstacle) {
        baking->obstacle = obstacle;
        snprintf(baking->label, sizeof baking->label, "baking %s", obstacle->section.name);
        baking->progress = progress_begin(baking->label, 1);
    }
    if (share < 1) {
        progress_show(&baking->progress, share);
    } else {
        progress_end(&baking->progress);
    }
}

static void show_warning(void *user, Location where, const char *message) {
    (void)user;
    ShoalError text;
    error_reject(&text, where, "warning: %s", message);
    fprintf(stderr, "%s\n", text.message);
}

WarningHandler setup_warning_handler(void) {
    return (WarningHandler){show_warning, NULL};
}

static BakeOptions baking_of(Baking *baking) {
    return (BakeOptions){
        .progress = show_baking, .user = baking, .on_warning = setup_warning_handler()};
}

bool setup_bake(Scene *scene, ShoalError *error) {
    return scene_bake(scene, baking_of(&(Baking){0}), error);
}

TrackOptions setup_tracks(const Options *options) {
    return (TrackOptions){options->columns, options->given[OPTION_COLUMNS], options->scale,
                          options->given[OPTION_SCALE]};
}

bool setup_read(Setup *setup, const char *name, const Options *options, ShoalError *error) {
    if (options->from && options->replay) {
        return REJECT(error, options->given[OPTION_REPLAY],
                      "--from and --replay both say where the fish are; keep one");
    }
    if (options_has(options, OPTION_FISH) &&
        (options->from || options->replay || (name && is_checkpoint(name)))) {
        return REJECT(error, options->given[OPTION_FISH],
                      "--fish scales a scene whose fish are spawned, and these come from a file");
    }
    Baking baking = {0};
    LoadOptions load = {.name = name,
                        .from = options->from,
                        .replay = options->replay,
                        .overrides = options->overrides,
                        .override_count = options->override_count,
                        .fish = options->fish,
                        .fish_location = options->given[OPTION_FISH],
                        .baking = baking_of(&baking),
                        .tracks = setup_tracks(options)};
    // The commands that draw keep a cache anyway, and are run again and again on one scene.
    if (options->command == &RENDER_COMMAND || options->command == &VIEW_COMMAND) {
        load.baking.cache_folder = setup_cache_folder();
    }
    for (size_t i = 0; i < options->out_count; i++) {
        load.holds_all_ids |= format_of(options->outs[i]) == &USD_FORMAT;
    }
    setup->fish = options->fish;
    return load_start(load, &setup->start, error) &&
           (options->steps <= UINT32_MAX - setup->start.state.step ||
            REJECT(error, options->given[OPTION_STEPS],
                   "steps are counted up to %u, and the run starts at %u", UINT32_MAX,
                   setup->start.state.step));
}

bool setup_wants_auto_count(const Options *options) {
    return options_has(options, OPTION_FISH) && options->fish == 0;
}

bool setup_auto_count(Setup *setup, const Options *options, GlDevice *device, ShoalError *error) {
    Scene **scene = &setup->start.scene;
    if (!real_time_count(*scene, setup_chosen_options(options, device), options->width,
                         options->height, &setup->fish, error)) {
        return false;
    }
    fprintf(stderr, "shoal: %u fish, which %s shows in real time; --fish N sets another count\n",
            setup->fish, device->name);
    *scene = scene_scaled(*scene, setup->fish, (Location){(*scene)->file, 0}, error);
    return *scene && setup_bake(*scene, error);
}

bool setup_load(Setup *setup, const char *name, const Options *options, ShoalError *error) {
    if (!setup_read(setup, name, options, error)) {
        return false;
    }
    if (!setup_wants_auto_count(options)) {
        return true;
    }
    bool ok = setup_device(setup, options, false, error) &&
              setup_auto_count(setup, options, setup->device, error);
    headless_close(setup->device); // the command opens its own, if it needs one
    setup->device = NULL;
    return ok;
}

bool setup_wants_strict(void) {
    const char *value = getenv("SHOAL_STRICT_GL");
    return value && *value && *value != '0';
}

const char *setup_cache_folder(void) {
    static char path[OS_PATH_SIZE];
    return os_cache_folder(path) ? path : NULL;
}

bool setup_device(Setup *setup, const Options *options, bool strict, ShoalError *error) {
    setup->device = headless_open(options->device, options->given[OPTION_DEVICE], strict, error);
    if (setup->device) {
        setup->device->cache_folder = setup_cache_folder();
        setup->device->on_warning = setup_warning_handler();
    }
    return setup->device != NULL;
}

WorldOptions setup_world_options(const Options *options, BackendKind backend, GlDevice *device) {
    WorldOptions chosen = world_default_options(backend);
    chosen.gpu.device = device;
    chosen.gpu.group_size = options->group_size;
    chosen.gpu.search = options->search;
    chosen.simd = options_has(options, OPTION_SIMD) ? options->simd : chosen.simd;
    return chosen;
}

WorldOptions setup_chosen_options(const Options *options, GlDevice *device) {
    WorldOptions chosen = setup_world_options(options, options->backend, device);
    if (!options_has(options, OPTION_BACKEND)) {
        choose_backend(&chosen, options->device != NULL);
    }
    return chosen;
}

bool setup_world(Setup *setup, const Options *options, ShoalError *error) {
    scene_pin_tank(setup->start.scene);
    setup->world = handle_create(setup->start, setup_chosen_options(options, setup->device), error);
    setup->start = (Checkpoint){0};
    return setup->world != NULL;
}

void setup_free(Setup *setup) {
    shoal_destroy(setup->world);
    headless_close(setup->device);
    checkpoint_free(&setup->start);
    *setup = (Setup){0};
}
