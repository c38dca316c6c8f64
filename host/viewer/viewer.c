#include "viewer/viewer.h"

#include "render/quality.h"
#include "viewer/pacer.h"
#include "viewer/pilot.h"

#include <stdio.h>

static const double TITLE_SECONDS = 0.5;

typedef struct {
    Window *window;
    World *world;
    Renderer *renderer;
    Pilot pilot;
    Pacer pacer;
    bool paused;
    double title_seconds; // since the title was set
    uint32_t title_frames;
} Viewer;

static void take_steps(Viewer *viewer, uint32_t steps) {
    for (uint32_t i = 0; i < steps; i++) {
        renderer_step(viewer->renderer);
    }
}

static void simulate(Viewer *viewer, const Input *input) {
    viewer->paused = input->single_step || viewer->paused != input->toggle_pause;
    take_steps(viewer,
               viewer->paused ? input->single_step : pacer_advance(&viewer->pacer, input->seconds));
}

static bool draw(Viewer *viewer, const Input *input, ShoalError *error) {
    Pilot *pilot = &viewer->pilot;
    Frame frame = {.lag = viewer->pacer.lead,
                   .pan = {pilot->pan[0], pilot->pan[1]},
                   .adjust = pilot_adjust,
                   .user = pilot};
    if (!renderer_draw(viewer->renderer, &(Canvas){.width = input->width, .height = input->height},
                       frame, error)) {
        return false;
    }
    window_present(viewer->window);
    return true;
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
    snprintf(title, sizeof title,
             "Shoal: %.100s, %u fish, step %u%s, %s camera, %.0f frames/s on %s",
             world->scene->file, world->model.fish_count, world->step,
             viewer->paused ? ", paused" : pace, CAMERA_NAMES[viewer->pilot.shown.mode],
             viewer->title_frames / viewer->title_seconds, window_device(viewer->window)->name);
    window_set_title(viewer->window, title);
    viewer->title_seconds = 0;
    viewer->title_frames = 0;
}

bool viewer_run(Window *window, World *world, const State *start, uint32_t first_steps,
                ShoalError *error) {
    GlDevice *device = window_device(window);
    Viewer viewer = {
        .window = window,
        .world = world,
        .renderer = renderer_create(world, start, device, quality_for(device), error),
        .pacer = {.time_step = world->scene->world.time_step},
    };
    if (!viewer.renderer) {
        return false;
    }
    take_steps(&viewer, first_steps);
    bool sound = true;
    for (Input input = window_poll(window); sound && !input.quit; input = window_poll(window)) {
        if (input.width > 0 && input.height > 0) {
            pilot_steer(&viewer.pilot, &input, viewer.renderer);
            simulate(&viewer, &input);
            sound = draw(&viewer, &input, error);
            update_title(&viewer, input.seconds);
        }
    }
    renderer_destroy(viewer.renderer);
    return sound && world_finish(world, error);
}
