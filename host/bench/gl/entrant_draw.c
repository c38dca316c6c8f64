#include "bench/entrant.h"
#include "render/renderer.h"

#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720 };

typedef struct {
    Renderer *renderer;
    Canvas canvas;
} Easel;

static bool create(Entrant *entrant, ShoalError *error) {
    const Course *course = entrant->course;
    GlDevice *device = entrant->options.gpu.device;
    Easel *easel = entrant->own = allocate(1, sizeof *easel, error);
    if (!easel || !WORLD_ENTRANT.create(entrant, error)) {
        return false;
    }
    easel->renderer = renderer_create(entrant->world, device, course->workload->drawn_at, error);
    if (easel->renderer) {
        renderer_step(easel->renderer); // which sorts the fish, as they are in any later frame
    }
    return easel->renderer &&
           canvas_create(&easel->canvas, device,
                         (CanvasPlan){WIDTH, HEIGHT, .color_format = GL_RGBA8}, error);
}

static bool rewind_nothing(Entrant *entrant, ShoalError *error) {
    (void)entrant, (void)error;
    return true;
}

static bool run(Entrant *entrant, uint32_t frames, ShoalError *error) {
    Easel *easel = entrant->own;
    bool drawn = true;
    for (uint32_t i = 0; drawn && i < frames; i++) {
        drawn = renderer_draw(easel->renderer, &easel->canvas, (Frame){.lag = 0.5}, error);
    }
    glFinish();
    return drawn && gl_device_check(entrant->options.gpu.device, error);
}

// The whole ball is in view.
static bool describe(Entrant *entrant, ShoalError *error) {
    uint64_t counts[MESH_TIERS + 1];
    renderer_census(((Easel *)entrant->own)->renderer, counts);
    double drawn = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        drawn += (double)counts[i];
    }
    return drawn == entrant->result->fish ||
           FAIL(error, "a frame drew %.0f of %.0f fish, so its time counts for nothing", drawn,
                entrant->result->fish);
}

static void destroy(Entrant *entrant) {
    Easel *easel = entrant->own;
    if (easel) {
        canvas_destroy(&easel->canvas);
        renderer_destroy(easel->renderer);
        free(easel);
    }
    WORLD_ENTRANT.destroy(entrant);
}

const EntrantType DRAW_ENTRANT = {create, rewind_nothing, run, describe, NULL, destroy};
