// Times frames. Those of `live` each take a step too, and any others show a world that stands
// still.
#include "app/bench/benchmark.h"
#include "render/renderer.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720 };

typedef struct {
    Renderer *renderer;
    Canvas canvas;
} RenderJob;

static bool is_live(const Contender *contender) {
    return contender->bench_case->workload->is_live;
}

static bool create(Contender *contender, ShoalError *error) {
    const BenchCase *bench_case = contender->bench_case;
    GlDevice *device = contender->options.gpu.device;
    Quality quality = bench_case->workload->drawn_at;
    CanvasDesc canvas = {WIDTH, HEIGHT, .color_format = FORMAT_RGBA8};
    if (is_live(contender)) {
        canvas.width = contender->width;
        canvas.height = contender->height;
        WORLD_CONTENDER.create(contender, error); // which also tunes the search
    } else {
        contender->world =
            world_create(bench_case->scene, &bench_case->start, contender->options, error);
    }
    contender->result->width = canvas.width;
    contender->result->height = canvas.height;
    RenderJob *job = contender->own = contender->world ? allocate(1, sizeof *job, error) : NULL;
    if (job) {
        job->renderer = renderer_create(contender->world, device, quality, error);
    }
    bool ok = job && job->renderer &&
              (renderer_quality(job->renderer) == quality ||
               FAIL(error,
                    "the driver lacks the quality of %s, and a time at another "
                    "could not be compared",
                    contender->result->workload)) &&
              canvas_create(&job->canvas, device, canvas, error);
    if (ok && !is_live(contender)) {
        renderer_step(job->renderer); // which sorts the fish, as in any later frame
    }
    return ok;
}

static bool rewind_world(Contender *contender, ShoalError *error) {
    return !is_live(contender) || WORLD_CONTENDER.rewind(contender, error);
}

static bool run(Contender *contender, uint32_t frames, ShoalError *error) {
    RenderJob *job = contender->own;
    bool drawn = true;
    for (uint32_t i = 0; drawn && i < frames; i++) {
        if (is_live(contender)) {
            renderer_step(job->renderer);
        }
        drawn = renderer_draw(job->renderer, &job->canvas, (Frame){.lag = 0.5}, error);
    }
    return drawn && world_finish(contender->world, error);
}

// A still ball is wholly in view. In `live`, the tank's near edges lie outside the picture, and a
// narrow picture shows less of it.
static bool describe(Contender *contender, ShoalError *error) {
    const Result *result = contender->result;
    double min_share =
        is_live(contender) ? 0.5 * fmin(result->width / result->height / LIVE_ASPECT, 1) : 1;
    uint64_t counts[MESH_LODS + 1];
    renderer_count_drawn(((RenderJob *)contender->own)->renderer, counts);
    double drawn = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        drawn += (double)counts[i];
    }
    if (drawn < min_share * result->fish || drawn > result->fish) {
        return FAIL(error, "a frame drew %.0f of %.0f fish, so its time counts for nothing", drawn,
                    result->fish);
    }
    return !is_live(contender) || WORLD_CONTENDER.describe(contender, error);
}

static bool verify(Contender *contender, ShoalError *error) {
    return !is_live(contender) || WORLD_CONTENDER.verify(contender, error);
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

const ContenderType DRAW_CONTENDER = {create, rewind_world, run, describe, verify, destroy};
