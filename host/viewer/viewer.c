#include "viewer/viewer.h"

#include "render/renderer.h"
#include "viewer/pacer.h"

#include <math.h>
#include <stdio.h>

// Triangles a frame.
static const double TRIANGLES_BY_KIND[] = {
    [DEVICE_DISCRETE] = 3e7, [DEVICE_INTEGRATED] = 4e6, [DEVICE_SOFTWARE] = 2e5};

static const double FOLLOW_SECONDS = 0.4;
static const double TITLE_SECONDS = 0.5;

typedef struct {
    Window *window;
    World *world;
    Renderer *renderer;
    Camera camera;
    Pacer pacer;
    bool paused;
    bool has_drawn;
    double title_seconds; // since the title was set
    uint32_t title_frames;
} Viewer;

static void steer_camera(Viewer *viewer, const Input *input) {
    if (input->reset_camera) {
        viewer->camera = camera_from_scene(&viewer->world->scene->camera);
    }
    camera_orbit(&viewer->camera, input->orbit[0], input->orbit[1]);
    camera_pan(&viewer->camera, input->pan[0], input->pan[1]);
    camera_zoom(&viewer->camera, input->scroll);
}

// Returns the simulated seconds that the picture moves on by.
static double simulate(Viewer *viewer, const Input *input) {
    viewer->paused = input->single_step || viewer->paused != input->toggle_pause;
    double lead = viewer->pacer.lead;
    uint32_t steps =
        viewer->paused ? input->single_step : pacer_advance(&viewer->pacer, input->seconds);
    for (uint32_t i = 0; i < steps; i++) {
        world_step(viewer->world);
    }
    return (steps + lead - viewer->pacer.lead) * viewer->pacer.time_step;
}

static void draw(Viewer *viewer, const Input *input, double simulated) {
    Frame frame = {
        .width = input->width,
        .height = input->height,
        .camera = viewer->camera,
        .lag = (float)viewer->pacer.lead,
        .follow = viewer->has_drawn ? (float)(1 - exp(-simulated / FOLLOW_SECONDS)) : 1,
    };
    renderer_draw(viewer->renderer, &frame);
    window_present(viewer->window);
    viewer->has_drawn = true;
}

static void update_title(Viewer *viewer, double seconds) {
    viewer->title_seconds += seconds;
    viewer->title_frames++;
    if (viewer->title_seconds < TITLE_SECONDS) {
        return;
    }
    const World *world = viewer->world;
    const char *pace = viewer->pacer.behind ? ", slower than life" : "";
    char title[512];
    snprintf(title, sizeof title, "Shoal: %.100s, %u fish, step %u%s, %.0f frames/s on %s",
             world->scene->file, world->model.fish_count, world->step,
             viewer->paused ? ", paused" : pace, viewer->title_frames / viewer->title_seconds,
             window_device(viewer->window)->name);
    window_set_title(viewer->window, title);
    viewer->title_seconds = 0;
    viewer->title_frames = 0;
}

bool viewer_run(Window *window, World *world, const State *start, ShoalError *error) {
    GlDevice *device = window_device(window);
    Detail detail = renderer_detail_within(world, TRIANGLES_BY_KIND[device->kind]);
    Viewer viewer = {
        .window = window,
        .world = world,
        .renderer = renderer_create(world, start, device, detail, error),
        .camera = camera_from_scene(&world->scene->camera),
        .pacer = {.time_step = world->scene->world.time_step},
    };
    if (!viewer.renderer) {
        return false;
    }
    for (Input input = window_poll(window); !input.quit; input = window_poll(window)) {
        if (input.width > 0 && input.height > 0) {
            steer_camera(&viewer, &input);
            draw(&viewer, &input, simulate(&viewer, &input));
            update_title(&viewer, input.seconds);
        }
    }
    renderer_destroy(viewer.renderer);
    return world_finish(world, error);
}
