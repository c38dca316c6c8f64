// From a ShoalWorldDef to a world.
#include "api/handle.h"

#include "base/os/os.h"
#include "io/origin.h"
#include "scene/value.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static const Place CREATE = {"shoal_create", 0};

static void pass_warning(void *user, Place place, const char *message) {
    const ShoalWorldDef *def = user;
    ShoalError text;
    error_reject(&text, place, "%s", message);
    def->warn(def->user, text.message);
}

// `names` are copies of the scene's and the start's.
static bool load(const ShoalWorldDef *def, char *const names[2], Checkpoint *start,
                 ShoalError *error) {
    Override *overrides = allocate(def->setting_count, sizeof *overrides, error);
    for (size_t i = 0; overrides && i < def->setting_count; i++) {
        overrides[i] = (Override){def->settings[i], {"settings", (long)i + 1}};
    }
    Origin origin = {.name = names[0] || !def->scene_text ? names[0] : "scene_text",
                     .text = def->scene_text,
                     .from = names[1],
                     .overrides = overrides,
                     .override_count = def->setting_count,
                     .baking = {.warner = {def->warn ? pass_warning : NULL, (void *)def}},
                     .tracks = {def->columns, CREATE, def->scale, CREATE}};
    bool loaded = overrides && origin_load(origin, start, error);
    free(overrides);
    return loaded;
}

static GlDevice *open_device(const ShoalWorldDef *def, ShoalError *error) {
    if (!def->gl_loader) {
        return headless_open(def->device, CREATE, false, error);
    }
    GlDevice *device = allocate(1, sizeof *device, error);
    if (device && !gl_device_attach(device, def->gl_loader, false, error)) {
        free(device);
        return NULL;
    }
    return device;
}

static ShoalWorld *create_on_gpu(const ShoalWorldDef *def, Checkpoint start, WorldOptions options,
                                 ShoalError *error) {
    SavedContext scope = def->gl_loader ? (SavedContext){0} : os_context_save();
    options.gpu.device = open_device(def, error);
    if (options.gpu.device) {
        options.gpu.device->cache_folder = def->cache_folder;
    }
    ShoalWorld *handle = NULL;
    if (options.gpu.device || (def->backend == SHOAL_BACKEND_AUTO && !def->device)) {
        options.backend = options.gpu.device ? BACKEND_GPU : BACKEND_CPU;
        handle = handle_create(start, options, error);
    } else {
        checkpoint_free(&start);
    }
    if (handle && options.gpu.device) {
        handle->context = def->gl_loader ? CONTEXT_CALLERS : CONTEXT_OWN;
        handle->tunes_while_stepping = true;
        handle->cache_folder = def->cache_folder ? strdup(def->cache_folder) : NULL;
        options.gpu.device->cache_folder = handle->cache_folder;
    } else if (def->gl_loader) {
        free(options.gpu.device);
    } else {
        headless_close(options.gpu.device);
    }
    if (!def->gl_loader) {
        os_context_restore(scope);
    }
    return handle;
}

// A program that was built with an earlier header gives a shorter struct.
static bool copy_def(ShoalWorldDef *def, const ShoalWorldDef *given, ShoalError *error) {
    if (!given || (given->size != sizeof *def && given->size != offsetof(ShoalWorldDef, search))) {
        return REJECT(
            error, CREATE,
            "start from shoal_default_world_def, of a header no newer than version " SHOAL_VERSION);
    }
    *def = shoal_default_world_def();
    memcpy(def, given, given->size);
    return true;
}

static bool parse_search(const char *name, uint32_t *search, ShoalError *error) {
    const Key key = {.name = "`search`", .type = KEY_CHOICE, .unit = "", .choices = SEARCH_NAMES};
    return !name || value_parse(&key, name, CREATE, search, error);
}

static bool check_def(const ShoalWorldDef *def, ShoalError *error) {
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
    char *names[2] = {def->scene ? strdup(def->scene) : NULL, def->from ? strdup(def->from) : NULL};
    Checkpoint start = {0};
    ShoalWorld *handle = NULL;
    bool copied =
        (!def->scene == !names[0] && !def->from == !names[1]) || FAIL(error, "out of memory");
    uint32_t search = SEARCH_AUTO;
    if (copied && parse_search(def->search, &search, error) && load(def, names, &start, error)) {
        WorldOptions options = world_default_options(
            def->backend == SHOAL_BACKEND_REFERENCE ? BACKEND_REFERENCE : BACKEND_CPU);
        options.gpu.search = search;
        scene_pin_tank(start.scene);
        handle = def->backend <= SHOAL_BACKEND_GPU ? create_on_gpu(def, start, options, error)
                                                   : handle_create(start, options, error);
    } else {
        checkpoint_free(&start);
    }
    if (handle) {
        memcpy(handle->names, names, sizeof names);
    } else {
        free(names[0]);
        free(names[1]);
    }
    return handle;
}

ShoalWorld *shoal_create(const ShoalWorldDef *def, ShoalError *error) {
    ShoalError unread;
    error = error ? error : &unread;
    void *locale = os_enter_c_locale();
    ShoalWorldDef whole;
    ShoalWorld *handle = NULL;
    if (copy_def(&whole, def, error) && check_def(&whole, error)) {
        int threads = omp_get_max_threads();
        omp_set_num_threads(whole.threads ? whole.threads : threads);
        handle = create(&whole, error);
        omp_set_num_threads(threads);
    }
    os_leave_c_locale(locale);
    return handle;
}
