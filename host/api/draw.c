#include "api/draw.h"

#include "render/film.h"
#include "render/given_camera.h"

#include <stdlib.h>

// A renderer that hears of the world only when it is asked for a picture.
typedef struct {
    Renderer *renderer;
    uint32_t step; // that it has followed
    bool must_recount;
} LazyRenderer;

typedef struct Drawing {
    World *mirror;  // on the gpu, of a world that is not
    uint64_t reads; // ShoalWorld.reads of the state that the mirror has
    LazyRenderer whole, embedded;
    Quality quality; // that the scene asked for
    Background background;
    Film film;
} Drawing;

static void drop(LazyRenderer *lazy) {
    renderer_destroy(lazy->renderer);
    *lazy = (LazyRenderer){0};
}

static void drop_all(Drawing *drawing) {
    drop(&drawing->whole);
    drop(&drawing->embedded);
    world_destroy(drawing->mirror);
    drawing->mirror = NULL;
}

void drawing_destroy(Drawing *drawing) {
    if (drawing) {
        drop_all(drawing);
        film_destroy(&drawing->film);
    }
    free(drawing);
}

void drawing_save_camera(ShoalWorld *handle) {
    const LazyRenderer *whole = handle->drawing ? &handle->drawing->whole : NULL;
    if (whole && whole->renderer && whole->step == handle->world->step) {
        renderer_save(whole->renderer, &handle->now.camera);
    }
}

void drawing_notice(ShoalWorld *handle, const World *world, WorldChange change) {
    Drawing *drawing = handle->drawing;
    if (!drawing) {
        return;
    }
    if (change == CHANGED_COUNT || change == CHANGED_SCENERY) {
        drawing->whole.must_recount = drawing->embedded.must_recount = true;
    }
    if (change >= CHANGED_SCENERY) {
        drawing_save_camera(handle);
        drop(&drawing->whole);
    }
    if (change == CHANGED_SCENE || world->scene->render.quality != drawing->quality ||
        world->scene->render.background != drawing->background ||
        (change != CHANGED_COUNT && drawing->mirror &&
         !world_update(drawing->mirror, world->scene, &handle->unread))) {
        drop_all(drawing);
    }
}

// Both are in id order, and a new fish has a higher id than any before it.
static bool match_fish(World *mirror, const State *state, ShoalError *error) {
    uint32_t *gone = allocate(mirror->model.fish_count, sizeof *gone, error);
    uint32_t kept = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; gone && i < mirror->model.fish_count; i++) {
        if (kept < state->count && state->fish[kept].motion.id == mirror->ids[i]) {
            kept++;
        } else {
            gone[count++] = mirror->ids[i];
        }
    }
    bool ok = gone && (count == 0 || world_remove_fish(mirror, gone, count, error)) &&
              (kept == state->count ||
               world_add_fish(mirror, state->fish + kept, state->count - kept, error));
    free(gone);
    return ok;
}

static bool update_mirror(ShoalWorld *handle, ShoalError *error) {
    Drawing *drawing = handle->drawing;
    const State *state = handle_state(handle, error);
    if (!state) {
        return false;
    }
    if (!drawing->mirror) {
        WorldOptions options = handle->options;
        options.backend = BACKEND_GPU;
        drawing->mirror = world_create(handle->now.scene, state, options, error);
    } else if (drawing->reads != handle->reads) {
        if (!match_fish(drawing->mirror, state, error)) {
            return false;
        }
        world_write(drawing->mirror, state);
    }
    if (drawing->mirror && state->step > 0) {
        model_seek(&drawing->mirror->model, state->step - 1);
    }
    drawing->reads = handle->reads;
    return drawing->mirror != NULL;
}

// As of the world's latest step.
static Renderer *renderer_of(ShoalWorld *handle, bool is_embedded, ShoalError *error) {
    Drawing *drawing = handle->drawing =
        handle->drawing ? handle->drawing : allocate(1, sizeof *drawing, error);
    if (!drawing || (!handle_device(handle) && !update_mirror(handle, error))) {
        return NULL;
    }
    World *world = drawing->mirror ? drawing->mirror : handle->world;
    GlDevice *device = handle->options.gpu.device;
    LazyRenderer *lazy = is_embedded ? &drawing->embedded : &drawing->whole;
    drawing->quality = world->scene->render.quality;
    drawing->background = world->scene->render.background;
    if (!lazy->renderer) {
        Renderer *made = is_embedded ? renderer_create_embedded(world, device, error)
                                     : renderer_create(world, device, QUALITY_HIGH, error);
        *lazy = (LazyRenderer){made, .step = world->step};
        if (made) {
            renderer_restore(made, &handle->now.camera);
        }
        return made;
    }
    if (lazy->must_recount && !renderer_recount(lazy->renderer, error)) {
        return NULL;
    }
    if (lazy->step != world->step) {
        renderer_catch_up(lazy->renderer, world->step - lazy->step);
    }
    *lazy = (LazyRenderer){lazy->renderer, .step = world->step};
    return lazy->renderer;
}

// A backend other than the gpu has no device until now, and a call needs it from its start.
static Call begin_drawing(ShoalWorld *handle, ShoalError *error, const char *function) {
    Call call = call_begin(handle, error, function);
    if (!call.entered || handle->options.gpu.device) {
        return call;
    }
    call_end(call, true);
    bool is_open = handle_open_device(handle, call.place, call.error);
    call = call_begin(handle, error, function);
    call.entered &= is_open;
    return call;
}

// The world has only its latest step, so the shutter's moments are reckoned from velocity and spin.
static bool render(ShoalWorld *handle, int width, int height, uint8_t *pixels, ShoalError *error) {
    Renderer *renderer = renderer_of(handle, false, error);
    if (!renderer) {
        return false;
    }
    const Scene *scene = handle->now.scene;
    Film *film = &handle->drawing->film;
    FilmPlan plan = {width, height, 1, shutter_sample_count(scene), .wants_pixels = true};
    bool ok = true;
    if (film->plan.width != width || film->plan.height != height ||
        film->plan.sample_count != plan.sample_count) {
        film_destroy(film);
        ok = film_create(film, handle->options.gpu.device, plan, error);
        film->plan.width = ok ? width : 0;
    }
    double rate = scene->world.frame_rate;
    for (uint32_t i = 0; ok && i < plan.sample_count; i++) {
        double delay = shutter_delay(scene, i) / rate / scene->world.time_step;
        ok = film_expose(film, renderer, i, (Frame){.lag = -delay, .delay = delay, .rate = rate},
                         error);
    }
    return ok && film_read_pixels(film, renderer, (Frame){.rate = rate}, 4, pixels, error);
}

bool shoal_render(ShoalWorld *world, uint32_t width, uint32_t height, uint8_t *pixels,
                  ShoalError *error) {
    Call call = begin_drawing(world, error, __func__);
    uint32_t most = call.entered ? world->options.gpu.device->limits.picture_side : 0;
    bool ok =
        CALL_HAS(call, pixels) &&
        ((width > 0 && height > 0 && width <= most && height <= most) ||
         REJECT(call.error, call.place, "`width` and `height` are %u and %u; each takes 1 to %u",
                width, height, most));
    if (ok) {
        GlState state;
        gl_state_enter(&state);
        ok = render(world, (int)width, (int)height, pixels, call.error);
        gl_state_restore(&state);
    }
    return call_end(call, ok);
}

static bool draw(ShoalWorld *handle, const ShoalCamera *camera, ShoalError *error) {
    GlState state;
    gl_state_enter(&state);
    Renderer *renderer = renderer_of(handle, true, error);
    // A minimized window has no pixels.
    if (renderer && state.target.viewports[0][2] >= 1 && state.target.viewports[0][3] >= 1) {
        renderer_draw_embedded(renderer, camera, &state.target);
    }
    gl_state_restore(&state);
    return renderer && gl_device_check(handle->options.gpu.device, error);
}

bool shoal_draw(ShoalWorld *world, const ShoalCamera *camera, ShoalError *error) {
    bool has_loader = world && world->gl_loader;
    Call call = has_loader ? begin_drawing(world, error, __func__) : CALL_BEGIN(world, error);
    return call_end(
        call,
        CALL_HAS(call, camera) &&
            (has_loader ||
             REJECT(call.error, call.place,
                    "the world knows no context of the caller's; give shoal_create a gl_loader")) &&
            given_camera_check(camera, call.place, call.error) &&
            (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
             REJECT(call.error, call.place, "the framebuffer that is bound is not complete")) &&
            draw(world, camera, call.error));
}
