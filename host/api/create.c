// From a ShoalWorldDef to a world.
#include "api/private.h"

#include "base/os/os.h"
#include "io/load.h"
#include "scene/keys.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static const Location CREATE = {"shoal_create", 0};

static void tell(void (*warn)(void *user, const char *message), void *user, Location where,
                 const char *message) {
    ShoalError text;
    error_reject(&text, where, "%s", message);
    warn(user, text.message);
}

static void warn_of_def(void *user, Location where, const char *message) {
    const ShoalWorldDef *def = user;
    tell(def->warn, def->user, where, message);
}

static void warn_of_edit(void *user, Location where, const char *message) {
    const ShoalWorld *handle = user;
    tell(handle->warn, handle->user, where, message);
}

// `names` are copies of the def's.
static bool load(const ShoalWorldDef *def, char *const names[NAME_KINDS], Checkpoint *start,
                 ShoalError *error) {
    Override *overrides = allocate(def->setting_count, sizeof *overrides, error);
    for (size_t i = 0; overrides && i < def->setting_count; i++) {
        overrides[i] = (Override){def->settings[i], {"settings", 0}};
    }
    LoadOptions load = {.name = names[NAME_SCENE] || !def->scene_text ? names[NAME_SCENE]
                                                                      : "scene_text",
                        .text = def->scene_text,
                        .from = names[NAME_FROM],
                        .overrides = overrides,
                        .override_count = def->setting_count,
                        .baking = {.on_warning = {def->warn ? warn_of_def : NULL, (void *)def}},
                        .tracks = {def->columns, CREATE, def->scale, CREATE}};
    bool loaded = overrides && load_start(load, start, error);
    free(overrides);
    return loaded;
}

// A headless one is left current.
static GlDevice *open_device(ShoalGlLoader loader, char *const names[NAME_KINDS], Location where,
                             ShoalError *error) {
    GlDevice *device = loader ? allocate(1, sizeof *device, error)
                              : headless_open(names[NAME_DEVICE], where, false, error);
    if (device && loader && !gl_device_attach(device, loader, false, error)) {
        free(device);
        return NULL;
    }
    if (device) {
        device->cache_folder = names[NAME_CACHE_FOLDER];
    }
    return device;
}

bool handle_open_device(ShoalWorld *handle, Location where, ShoalError *error) {
    if (handle->options.gpu.device) {
        return true;
    }
    SavedContext scope = handle->gl_loader ? (SavedContext){0} : os_context_save();
    handle->options.gpu.device = open_device(handle->gl_loader, handle->names, where, error);
    if (!handle->gl_loader) {
        os_context_restore(scope);
    }
    if (handle->options.gpu.device) {
        handle->context = handle->gl_loader ? CONTEXT_CALLERS : CONTEXT_OWN;
        handle->options.gpu.device->on_warning = handle->on_warning;
    }
    return handle->options.gpu.device != NULL;
}

static void close_device(ShoalGlLoader loader, GlDevice *device) {
    if (loader) {
        free(device);
    } else {
        headless_close(device);
    }
}

// A software driver runs the shaders on the same processor as the cpu backend, which gives the same
// bits several times as fast. But whoever names a device, a search or a group size wants the gpu.
void choose_backend(WorldOptions *options, bool names_device) {
    GpuOptions gpu = options->gpu;
    bool is_asked_for = names_device || gpu.search != SEARCH_AUTO || gpu.group_size != 0;
    bool suits = gpu.device && (is_asked_for || gpu.device->kind != DEVICE_SOFTWARE);
    options->backend = suits ? BACKEND_GPU : BACKEND_CPU;
    options->falls_back = !is_asked_for;
}

// For `gpu` and `auto`.
static ShoalWorld *create_with_device(const ShoalWorldDef *def, char *const names[NAME_KINDS],
                                      Checkpoint start, WorldOptions options, ShoalError *error) {
    SavedContext scope = def->gl_loader ? (SavedContext){0} : os_context_save();
    options.gpu.device = open_device(def->gl_loader, names, CREATE, error);
    bool is_auto = def->backend == SHOAL_BACKEND_AUTO;
    bool can_run = options.gpu.device || (is_auto && !def->device);
    options.backend = BACKEND_GPU;
    if (is_auto) {
        choose_backend(&options, def->device != NULL);
    }
    if (options.backend != BACKEND_GPU) {
        close_device(def->gl_loader, options.gpu.device);
        options.gpu.device = NULL;
    }
    if (options.gpu.device) {
        options.gpu.device->on_warning =
            (WarningHandler){def->warn ? warn_of_def : NULL, (void *)def};
    }
    ShoalWorld *handle = NULL;
    if (can_run) {
        handle = handle_create(start, options, error);
    } else {
        checkpoint_free(&start);
    }
    if (handle && options.gpu.device) {
        handle->context = def->gl_loader ? CONTEXT_CALLERS : CONTEXT_OWN;
        handle->tunes_while_stepping = true;
    } else {
        close_device(def->gl_loader, options.gpu.device);
    }
    if (!def->gl_loader) {
        os_context_restore(scope);
    }
    return handle;
}

static bool parse_search(const char *name, uint32_t *search, ShoalError *error) {
    const Key key = {.name = "`search`", .type = KEY_CHOICE, .unit = "", .choices = SEARCH_NAMES};
    return !name || value_parse(&key, name, CREATE, search, error);
}

static bool check_def(const ShoalWorldDef *def, ShoalError *error) {
    if (!def || def->size != sizeof *def) {
        return REJECT(
            error, CREATE,
            "start from shoal_default_world_def, of the header of version " SHOAL_VERSION);
    }
    if ((unsigned)def->backend > SHOAL_BACKEND_REFERENCE || def->threads < 0 ||
        def->threads > MAX_THREADS) {
        return REJECT(error, CREATE, "`backend` takes a ShoalBackend, and `threads` 0 to %d",
                      MAX_THREADS);
    }
    if (!(def->scale >= 0 && isfinite(def->scale))) {
        return REJECT(error, CREATE, "`scale` is %g; it takes meters, or 0 for none", def->scale);
    }
    for (size_t i = 0; i < def->setting_count; i++) {
        if (!def->settings || !def->settings[i]) {
            return REJECT(error, CREATE, "setting %zu of %zu is NULL", i + 1, def->setting_count);
        }
    }
    return true;
}

static ShoalWorld *create(const ShoalWorldDef *def, ShoalError *error) {
    const char *const given[NAME_KINDS] = {def->scene, def->from, def->device, def->cache_folder};
    char *names[NAME_KINDS];
    bool copied = true;
    for (int i = 0; i < NAME_KINDS; i++) {
        names[i] = given[i] ? strdup(given[i]) : NULL;
        copied &= !given[i] || names[i] || FAIL(error, "out of memory");
    }
    Checkpoint start = {0};
    ShoalWorld *handle = NULL;
    uint32_t search = SEARCH_AUTO;
    if (copied && parse_search(def->search, &search, error) && load(def, names, &start, error)) {
        WorldOptions options = world_default_options(
            def->backend == SHOAL_BACKEND_REFERENCE ? BACKEND_REFERENCE : BACKEND_CPU);
        options.gpu.search = search;
        scene_pin_tank(start.scene);
        handle = def->backend <= SHOAL_BACKEND_GPU
                     ? create_with_device(def, names, start, options, error)
                     : handle_create(start, options, error);
    } else {
        checkpoint_free(&start);
    }
    if (handle) {
        memcpy(handle->names, names, sizeof names);
        handle->gl_loader = def->gl_loader;
        handle->warn = def->warn;
        handle->user = def->user;
        handle->on_warning = (WarningHandler){def->warn ? warn_of_edit : NULL, handle};
    }
    if (handle && handle->options.gpu.device) {
        handle->options.gpu.device->on_warning = handle->on_warning;
    }
    for (int i = 0; !handle && i < NAME_KINDS; i++) {
        free(names[i]);
    }
    return handle;
}

ShoalWorld *shoal_create(const ShoalWorldDef *def, ShoalError *error) {
    ShoalError unread;
    error = error ? error : &unread;
    void *locale = os_enter_c_locale();
    ShoalWorld *handle = NULL;
    if (check_def(def, error)) {
        int threads = omp_get_max_threads();
        omp_set_num_threads(def->threads ? def->threads : threads);
        handle = create(def, error);
        omp_set_num_threads(threads);
    }
    os_leave_c_locale(locale);
    return handle;
}
