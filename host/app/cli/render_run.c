// What `shoal render` does. no_render.c stands in for it in a build that cannot.
#include "app/cli/commands.h"
#include "app/cli/exporter.h"

#include "app/cli/json.h"
#include "base/os/os.h"
#include "render/renderer.h"
#include "render/shrink.h"

#include <inttypes.h>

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
    double start = os_seconds();
    bool drawn = renderer_draw(easel->renderer, &easel->canvas, (Frame){.lag = lag}, error);
    glFinish();
    easel->seconds += (os_seconds() - start - easel->seconds) / (easel->frames ? easel->frames : 1);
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

bool render_command(const Options *options, ShoalError *error) {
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
