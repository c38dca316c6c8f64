#include "cli/commands.h"
#include "cli/shoot.h"

#if SHOAL_GL
#include "cli/json.h"
#include "render/renderer.h"
#include "render/shrink.h"

#include <inttypes.h>
#include <omp.h>

typedef struct {
    GlDevice *device;
    Renderer *renderer;
    Canvas canvas;
    int supersample;
    uint32_t frames;
    double seconds; // a frame: the mean of all but the first, which compiles its shaders
} Easel;

static void follow(void *own) {
    renderer_follow(((Easel *)own)->renderer);
}

static uint8_t *draw(void *own, double lag, ShoalError *error) {
    Easel *easel = own;
    double start = omp_get_wtime();
    bool drawn = renderer_draw(easel->renderer, &easel->canvas, (Frame){.lag = lag}, error);
    glFinish();
    easel->seconds +=
        (omp_get_wtime() - start - easel->seconds) / (easel->frames ? easel->frames : 1);
    easel->frames++;
    uint8_t *pixels = drawn ? canvas_read(&easel->canvas, easel->device, error) : NULL;
    if (pixels && easel->supersample > 1) {
        shrink_picture(pixels, easel->canvas.width, easel->canvas.height, easel->supersample);
    }
    return pixels;
}

// Drawing needs a gpu world, so another backend takes its steps first and hands its fish over.
static bool create_world(Shoot *shoot, ShoalError *error) {
    Setup *setup = &shoot->setup;
    const Options *options = shoot->options;
    if (!setup_world(setup, options, options->backend, error)) {
        return false;
    }
    ShoalWorld *world = setup->world;
    return options->backend == BACKEND_GPU ||
           (shoot_lead_in(shoot, error) && handle_state(world, error) &&
            handle_rebuild(world, world->now.scene, &world->now.state,
                           setup_world_options(options, BACKEND_GPU, setup->device), error));
}

static bool create_canvas(Easel *easel, const Shoot *shoot, ShoalError *error) {
    const Options *options = shoot->options;
    easel->device = shoot->setup.device;
    easel->supersample = (int)options->supersample;
    CanvasPlan plan = {options->width * easel->supersample, options->height * easel->supersample,
                       .color_format = GL_RGBA8};
    return canvas_create(&easel->canvas, easel->device, plan, error);
}

static bool create_renderer(Easel *easel, Shoot *shoot, ShoalError *error) {
    ShoalWorld *world = shoot->setup.world;
    easel->renderer = renderer_create(world->world, easel->device, QUALITY_HIGH, error);
    world->tunes_while_stepping = true;
    shoot->artist = (Artist){easel, follow, draw};
    return easel->renderer != NULL;
}

static void print_summary(const Shoot *shoot, const Easel *easel) {
    uint64_t counts[MESH_TIERS + 1] = {0};
    if (easel->frames > 0) {
        renderer_census(easel->renderer, counts);
    }
    printf("{\"fish\": %u, \"steps\": %u, \"frames\": %u, ",
           shoot->setup.world->world->model.fish_count, shoot->taken, easel->frames);
    json_print_text("device", easel->device->name);
    printf(", \"search\": \"%s\"", shoal_search(shoot->setup.world));
    printf(", \"ms_per_step\": %.4g, \"ms_per_frame\": %.4g, \"splats\": %" PRIu64
           ", \"meshes\": [",
           shoot->taken ? 1000 * shoot->seconds / shoot->taken : 0, 1000 * easel->seconds,
           counts[TIER_SPLAT]);
    for (int tier = 0; tier < MESH_TIERS; tier++) {
        printf("%" PRIu64 "%s", counts[tier], tier + 1 < MESH_TIERS ? ", " : "]}\n");
    }
}

static bool render_command(const Options *options, ShoalError *error) {
    Shoot shoot;
    Easel easel = {0};
    bool done =
        shoot_prepare(&shoot, &RENDER_COMMAND, options, true, error) &&
        (options->out_count > 0 ||
         REJECT(error, argument_place(1), "say where the picture goes, as in --out school.png")) &&
        setup_device(&shoot.setup, options, setup_wants_strict(), error) &&
        create_canvas(&easel, &shoot, error) && create_world(&shoot, error) &&
        create_renderer(&easel, &shoot, error) && shoot_all(&shoot, error);
    if (done && options_has(options, OPTION_JSON)) {
        print_summary(&shoot, &easel);
    }
    done = done && shoot_check_whole(&shoot, error);
    if (easel.device) {
        canvas_destroy(&easel.canvas);
        renderer_destroy(easel.renderer);
    }
    shoot_free(&shoot);
    return done;
}

#else

static bool render_command(const Options *options, ShoalError *error) {
    (void)options;
    return FAIL(error, "this build of Shoal has no OpenGL, and cannot draw");
}

#endif

const Command RENDER_COMMAND = {
    .name = "render",
    .usage = "SCENE --out PATH [OPTIONS]",
    .summary = "make a picture, numbered frames or a film with no window",
    .details = "Draws with no window or display. The scene's [camera] says from where.\nSome "
               "frames drawn alone are the very pixels that the whole film has.",
    .most_operands = 1,
    .helps =
        {
            [OPTION_SET] = HELP_SET,
            [OPTION_FROM] = HELP_FROM,
            [OPTION_STEPS] = "steps to take before the first picture; 0 by default",
            [OPTION_FRAMES] =
                "draw these frames of a film at the scene's frame_rate, both included",
            [OPTION_OUT] = ".png, .mp4 or as for `run`; %04d is the frame or step; repeatable",
            [OPTION_SIZE] = "in pixels; 1280x720 by default",
            [OPTION_SUPERSAMPLE] = "draw N times as large each way, and shrink; 1 by default",
            [OPTION_STATS] = "write statistics as `run` does",
            [OPTION_STATS_EVERY] = "write statistics every Kth step; 1 by default",
            [OPTION_BACKEND] = "gpu, cpu or reference: which takes --steps; gpu by default",
            [OPTION_DEVICE] = HELP_DEVICE,
            [OPTION_THREADS] = HELP_THREADS,
            [OPTION_SIMD] = HELP_SIMD,
            [OPTION_SEARCH] = HELP_SEARCH,
            [OPTION_JSON] =
                "print the time a step and a frame, and the last frame's fish by level of detail",
        },
    .run = render_command,
};
