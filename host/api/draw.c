#include "api/draw.h"

#include "render/camera/external_camera.h"
#include "render/film.h"
#include "sim/gpu/mirror.h"

#include <stdlib.h>

// A renderer that hears of the world only when it is asked for a picture.
typedef struct {
    Renderer *renderer;
    uint32_t step; // that it has followed
    bool must_recount;
} LazyRenderer;

typedef struct Drawing {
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
        world->scene->render.background != drawing->background) {
        drop_all(drawing);
    }
}

// As of the world's latest step.
static Renderer *renderer_of(ShoalWorld *handle, bool is_embedded, ShoalError *error) {
    Drawing *drawing = handle->drawing =
        handle->drawing ? handle->drawing : allocate(1, sizeof *drawing, error);
    if (!drawing) {
        return NULL;
    }
    World *world = handle->world;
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
    if (lazy->step < world->step) { // it is ahead after it has drawn a step that was refused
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
    bool is_open = handle_open_device(handle, call.where, call.error);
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
         REJECT(call.error, call.where, "`width` and `height` are %u and %u; each takes 1 to %u",
                width, height, most)) &&
        (!handle_watches_crowds(world) || handle_finish(world, call.error));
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

static Call begin_in_callers_context(ShoalWorld *handle, ShoalError *error, const char *function) {
    if (handle && handle->gl_loader) {
        return begin_drawing(handle, error, function);
    }
    Call call = call_begin(handle, error, function);
    call.entered =
        call.entered &&
        REJECT(call.error, call.where,
               "the world knows no context of the caller's; give shoal_create a gl_loader");
    return call;
}

bool shoal_draw(ShoalWorld *world, const ShoalCamera *camera, ShoalError *error) {
    Call call = begin_in_callers_context(world, error, __func__);
    return call_end(
        call,
        CALL_HAS(call, camera) && external_camera_check(camera, call.where, call.error) &&
            (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
             REJECT(call.error, call.where, "the framebuffer that is bound is not complete")) &&
            draw(world, camera, call.error));
}

_Static_assert(sizeof(ShoalGlMotion) == sizeof(Motion) &&
                   offsetof(ShoalGlMotion, flags) == offsetof(Motion, flags) &&
                   sizeof(ShoalGlBody) == sizeof(Body) &&
                   offsetof(ShoalGlBody, phase) == offsetof(Body, phase) &&
                   SHOAL_GL_ABSENT == FLAG_ABSENT,
               "the public layout");

bool shoal_gl_buffers(ShoalWorld *world, uint32_t species, ShoalGlBuffers *buffers,
                      ShoalError *error) {
    Call call = begin_in_callers_context(world, error, __func__);
    bool ok = CALL_HAS(call, buffers) && call_has_species(call, species) &&
              world_mirror(world->world, world->options.gpu.device, call.error);
    if (ok) {
        const Model *model = &world->world->model;
        GpuFish fish = gpu_fish(world->world->backend);
        *buffers = (ShoalGlBuffers){.motions = buffer_lend(world->options.gpu.device, fish.motions),
                                    .bodies = buffer_lend(world->options.gpu.device, fish.bodies),
                                    .first = model->slots[species].first,
                                    .count = model->slots[species].count,
                                    .unit = model->species[species].tank.unit,
                                    .length = model->species[species].swim.fish_length};
    }
    return call_end(call, ok);
}
