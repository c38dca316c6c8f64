#include "app/bench/contender.h"
#include "render/renderer.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720 };

typedef struct {
    Renderer *renderer;
    Canvas canvas;
} Easel;

static bool create_easel(Entrant *entrant, int width, int height, ShoalError *error) {
    GlDevice *device = entrant->options.gpu.device;
    Easel *easel = entrant->own = allocate(1, sizeof *easel, error);
    entrant->result->width = width;
    entrant->result->height = height;
    if (easel) {
        easel->renderer =
            renderer_create(entrant->world, device, entrant->course->workload->drawn_at, error);
    }
    return easel && easel->renderer &&
           canvas_create(&easel->canvas, device,
                         (CanvasPlan){width, height, .color_format = GL_RGBA8}, error);
}

static bool create_still(Entrant *entrant, ShoalError *error) {
    const Course *course = entrant->course;
    entrant->world = world_create(course->scene, &course->start, entrant->options, error);
    if (!entrant->world || !create_easel(entrant, WIDTH, HEIGHT, error)) {
        return false;
    }
    renderer_step(((Easel *)entrant->own)->renderer); // which sorts the fish, as in any later frame
    return true;
}

static bool create_live(Entrant *entrant, ShoalError *error) {
    return WORLD_ENTRANT.create(entrant, error) &&
           create_easel(entrant, entrant->width, entrant->height, error);
}

static bool rewind_live(Entrant *entrant, ShoalError *error) {
    return WORLD_ENTRANT.rewind(entrant, error);
}

static bool rewind_nothing(Entrant *entrant, ShoalError *error) {
    (void)entrant, (void)error;
    return true;
}

static bool draw_frames(Entrant *entrant, uint32_t frames, bool steps, ShoalError *error) {
    Easel *easel = entrant->own;
    bool drawn = true;
    for (uint32_t i = 0; drawn && i < frames; i++) {
        if (steps) {
            renderer_step(easel->renderer);
        }
        drawn = renderer_draw(easel->renderer, &easel->canvas, (Frame){.lag = 0.5}, error);
    }
    return drawn && world_finish(entrant->world, error);
}

static bool run_still(Entrant *entrant, uint32_t frames, ShoalError *error) {
    return draw_frames(entrant, frames, false, error);
}

static bool run_live(Entrant *entrant, uint32_t frames, ShoalError *error) {
    return draw_frames(entrant, frames, true, error);
}

static bool check_drawn(Entrant *entrant, double least_share, ShoalError *error) {
    uint64_t counts[MESH_TIERS + 1];
    renderer_census(((Easel *)entrant->own)->renderer, counts);
    double drawn = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        drawn += (double)counts[i];
    }
    return (drawn >= least_share * entrant->result->fish && drawn <= entrant->result->fish) ||
           FAIL(error, "a frame drew %.0f of %.0f fish, so its time counts for nothing", drawn,
                entrant->result->fish);
}

// The whole ball is in view.
static bool describe_still(Entrant *entrant, ShoalError *error) {
    return check_drawn(entrant, 1, error);
}

// The tank's near edges lie outside the picture, and a narrow picture shows less of it.
static bool describe_live(Entrant *entrant, ShoalError *error) {
    double width = fmin((double)entrant->width / entrant->height / LIVE_ASPECT, 1);
    return check_drawn(entrant, 0.5 * width, error) && WORLD_ENTRANT.describe(entrant, error);
}

static bool verify_live(Entrant *entrant, ShoalError *error) {
    return WORLD_ENTRANT.verify(entrant, error);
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

const EntrantType DRAW_ENTRANT = {create_still,   rewind_nothing, run_still,
                                  describe_still, NULL,           destroy};
const EntrantType LIVE_ENTRANT = {create_live,   rewind_live, run_live,
                                  describe_live, verify_live, destroy};
