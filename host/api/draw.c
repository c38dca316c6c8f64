// A world's renderer. Usually it is lazy: it hears of steps and edits only when a picture is asked
// for. With ShoalWorld.follows it is kept up to date, as a film and a window need.
#include "api/private.h"

#include "render/camera/external_camera.h"
#include "render/film.h"
#include "render/quality.h"
#include "sim/gpu/mirror.h"

#include <stdlib.h>

typedef struct {
    Renderer *renderer;
    uint32_t step; // that it has followed
    bool must_recount;
} RendererSlot;

typedef struct Drawing {
    RendererSlot whole, embedded; // the second is shoal_draw's, and is always lazy
    Quality quality;              // that the scene asked for
    Background background;
    Film film;
} Drawing;

static void drop(RendererSlot *slot) {
    renderer_destroy(slot->renderer);
    *slot = (RendererSlot){0};
}

void drawing_destroy(Drawing *drawing) {
    if (drawing) {
        drop(&drawing->whole);
        drop(&drawing->embedded);
        film_destroy(&drawing->film);
    }
    free(drawing);
}

Renderer *handle_renderer(const ShoalWorld *handle) {
    return handle->drawing ? handle->drawing->whole.renderer : NULL;
}

void drawing_save_camera(ShoalWorld *handle) {
    if (handle_renderer(handle) &&
        (handle->follows || handle->drawing->whole.step == handle->world->step)) {
        renderer_save(handle_renderer(handle), &handle->camera);
    }
}

void drawing_restore_camera(ShoalWorld *handle) {
    if (handle_renderer(handle)) {
        renderer_restore(handle_renderer(handle), &handle->camera);
    }
}

// The new renderer starts from ShoalWorld.camera. After a failure the old one stays.
static bool make_renderer(ShoalWorld *handle, World *world, bool is_embedded, Quality quality,
                          ShoalError *error) {
    Drawing *drawing = handle->drawing =
        handle->drawing ? handle->drawing : allocate(1, sizeof *drawing, error);
    if (!drawing) {
        return false;
    }
    GlDevice *device = handle->options.gpu.device;
    quality = quality == QUALITY_AUTO ? quality_for(device) : quality;
    Renderer *made = is_embedded ? renderer_create_embedded(world, device, error)
                                 : renderer_create(world, device, quality, error);
    if (!made) {
        return false;
    }
    renderer_restore(made, &handle->camera);
    RendererSlot *slot = is_embedded ? &drawing->embedded : &drawing->whole;
    drop(slot);
    *slot = (RendererSlot){made, .step = world->step};
    drawing->quality = world->scene->render.quality;
    drawing->background = world->scene->render.background;
    handle->generation++;
    handle->has_stepped = false;
    return true;
}

bool drawing_start(ShoalWorld *handle, Quality quality, ShoalError *error) {
    if (!make_renderer(handle, handle->world, false, quality, error)) {
        return false;
    }
    handle->follows = true;
    handle->quality = quality;
    return true;
}

bool handle_set_quality(ShoalWorld *handle, Quality quality, ShoalError *error) {
    drawing_save_camera(handle);
    return !handle->follows || drawing_start(handle, quality, error);
}

void drawing_follow(ShoalWorld *handle) {
    ASSERT(handle->follows);
    renderer_follow(handle_renderer(handle));
    handle->drawing->whole.step = handle->world->step;
}

bool drawing_update(ShoalWorld *handle, World *world, WorldChange change, ShoalError *error) {
    Drawing *drawing = handle->drawing;
    if (!drawing) {
        return true;
    }
    bool looks_differ = world->scene->render.quality != drawing->quality ||
                        world->scene->render.background != drawing->background;
    if (change >= CHANGED_SCENERY) {
        drawing_save_camera(handle);
    }
    if (handle->follows && change != CHANGED_KEYS &&
        !(change == CHANGED_COUNT ? renderer_recount(drawing->whole.renderer, error)
                                  : make_renderer(handle, world, false, handle->quality, error))) {
        return false;
    }
    drawing->whole.must_recount |= !handle->follows && change == CHANGED_COUNT;
    drawing->embedded.must_recount |= change != CHANGED_KEYS;
    if (!handle->follows && (change >= CHANGED_SCENERY || looks_differ)) {
        drop(&drawing->whole);
    }
    if (change == CHANGED_SCENE || looks_differ) {
        drop(&drawing->embedded);
    }
    return true;
}

// Brings a renderer up to the world's latest step, and makes it if need be.
static Renderer *renderer_of(ShoalWorld *handle, bool is_embedded, ShoalError *error) {
    World *world = handle->world;
    Drawing *drawing = handle->drawing;
    bool exists = drawing && (is_embedded ? drawing->embedded : drawing->whole).renderer;
    if (!exists && !make_renderer(handle, world, is_embedded, QUALITY_HIGH, error)) {
        return NULL;
    }
    RendererSlot *slot = is_embedded ? &handle->drawing->embedded : &handle->drawing->whole;
    if (slot->must_recount && !renderer_recount(slot->renderer, error)) {
        return NULL;
    }
    if (slot->step < world->step) { // it is ahead after it has drawn a step that was refused
        renderer_catch_up(slot->renderer, world->step - slot->step);
    }
    *slot = (RendererSlot){slot->renderer, .step = world->step};
    return slot->renderer;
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
    const Scene *scene = handle->scene;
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
