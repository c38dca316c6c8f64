#include "app/bench/contender.h"
#include "render/renderer.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720 };

typedef struct {
    Renderer *renderer;
    Canvas canvas;
} RenderJob;

static bool create_job(Contender *contender, int width, int height, ShoalError *error) {
    GlDevice *device = contender->options.gpu.device;
    RenderJob *job = contender->own = allocate(1, sizeof *job, error);
    contender->result->width = width;
    contender->result->height = height;
    if (job) {
        job->renderer = renderer_create(contender->world, device,
                                        contender->bench_case->workload->drawn_at, error);
    }
    return job && job->renderer &&
           (renderer_quality(job->renderer) == contender->bench_case->workload->drawn_at ||
            FAIL(error,
                 "the driver lacks the quality of %s, and a time at another "
                 "could not be compared",
                 contender->result->workload)) &&
           canvas_create(&job->canvas, device,
                         (CanvasDesc){width, height, .color_format = FORMAT_RGBA8}, error);
}

static bool create_still(Contender *contender, ShoalError *error) {
    const BenchCase *bench_case = contender->bench_case;
    contender->world =
        world_create(bench_case->scene, &bench_case->start, contender->options, error);
    if (!contender->world || !create_job(contender, WIDTH, HEIGHT, error)) {
        return false;
    }
    renderer_step(
        ((RenderJob *)contender->own)->renderer); // which sorts the fish, as in any later frame
    return true;
}

static bool create_live(Contender *contender, ShoalError *error) {
    return WORLD_CONTENDER.create(contender, error) &&
           create_job(contender, contender->width, contender->height, error);
}

static bool rewind_live(Contender *contender, ShoalError *error) {
    return WORLD_CONTENDER.rewind(contender, error);
}

static bool rewind_nothing(Contender *contender, ShoalError *error) {
    (void)contender, (void)error;
    return true;
}

static bool draw_frames(Contender *contender, uint32_t frames, bool steps, ShoalError *error) {
    RenderJob *job = contender->own;
    bool drawn = true;
    for (uint32_t i = 0; drawn && i < frames; i++) {
        if (steps) {
            renderer_step(job->renderer);
        }
        drawn = renderer_draw(job->renderer, &job->canvas, (Frame){.lag = 0.5}, error);
    }
    return drawn && world_finish(contender->world, error);
}

static bool run_still(Contender *contender, uint32_t frames, ShoalError *error) {
    return draw_frames(contender, frames, false, error);
}

static bool run_live(Contender *contender, uint32_t frames, ShoalError *error) {
    return draw_frames(contender, frames, true, error);
}

static bool check_drawn(Contender *contender, double min_share, ShoalError *error) {
    uint64_t counts[MESH_LODS + 1];
    renderer_count_drawn(((RenderJob *)contender->own)->renderer, counts);
    double drawn = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        drawn += (double)counts[i];
    }
    return (drawn >= min_share * contender->result->fish && drawn <= contender->result->fish) ||
           FAIL(error, "a frame drew %.0f of %.0f fish, so its time counts for nothing", drawn,
                contender->result->fish);
}

// The whole ball is in view.
static bool describe_still(Contender *contender, ShoalError *error) {
    return check_drawn(contender, 1, error);
}

// The tank's near edges lie outside the picture, and a narrow picture shows less of it.
static bool describe_live(Contender *contender, ShoalError *error) {
    double width = fmin((double)contender->width / contender->height / LIVE_ASPECT, 1);
    return check_drawn(contender, 0.5 * width, error) && WORLD_CONTENDER.describe(contender, error);
}

static bool verify_live(Contender *contender, ShoalError *error) {
    return WORLD_CONTENDER.verify(contender, error);
}

static void destroy(Contender *contender) {
    RenderJob *job = contender->own;
    if (job) {
        canvas_destroy(&job->canvas);
        renderer_destroy(job->renderer);
        free(job);
    }
    WORLD_CONTENDER.destroy(contender);
}

const ContenderType DRAW_CONTENDER = {create_still,   rewind_nothing, run_still,
                                      describe_still, NULL,           destroy};
const ContenderType LIVE_CONTENDER = {create_live,   rewind_live, run_live,
                                      describe_live, verify_live, destroy};
