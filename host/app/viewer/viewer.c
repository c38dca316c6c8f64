#include "app/viewer/viewer.h"

#include "app/viewer/playground.h"
#include "app/viewer/ui.h"
#include "base/os/os.h"

#include <math.h>
#include <stdlib.h>

// A scene whose frames take this long waits while the panel is in use, and for a moment after.
static const double SLOW_FRAME = 0.2; // s
static const double PANEL_PATIENCE = 0.7;

static const double DISPLAY_RATE = 60; // frames a second, at which tails must not strobe

static void next_coloring(Playground *play) {
    const SceneRender *render = &play_scene(play)->render;
    const Key *key = section_key(&render->section, &render->color_by);
    play_ask(play, &render->section, &render->color_by,
             key->choices[(render->color_by + 1) % COLORING_KINDS]);
    play_apply_edit(play);
}

// Returns false to quit.
static bool handle_keys(Playground *play, const Input *input) {
    play->paused ^= input_has(input, PRESS_PAUSE);
    play->single_step |= input_has(input, PRESS_STEP);
    play->hides_panel ^= input_has(input, PRESS_PANEL);
    play->shows_help ^= input_has(input, PRESS_HELP);
    if (input_has(input, PRESS_COLORING)) {
        next_coloring(play);
    }
    if (input_has(input, PRESS_RESTART)) {
        play_restart(play, false);
    }
    if (input_has(input, PRESS_FULL_SCREEN)) {
        window_toggle_full_screen(play->window);
    }
    if (input_has(input, PRESS_SCREENSHOT)) {
        capture_picture(play);
    }
    if (input_has(input, PRESS_VIDEO)) {
        capture_toggle_video(play);
    }
    if (*input->dropped) {
        play_open(play, input->dropped);
    }
    if (!input_has(input, PRESS_ESCAPE)) {
        return true;
    }
    bool was_open = play->shows_help || play->has_selected;
    if (!play->shows_help) {
        play_let_go(play);
    }
    play->shows_help = false;
    return was_open;
}

// A video gets every frame, however long each takes.
static bool simulate(Playground *play, double seconds, ShoalError *error) {
    if (play->video.format) {
        play->pacer.last_steps = UINT16_MAX;
        seconds = 1 / play_scene(play)->world.frame_rate;
    }
    play->paused |= play->single_step;
    play->pacer.time_step = play_scene(play)->world.time_step / play->pace;
    uint32_t steps = play->paused ? play->single_step : pacer_advance(&play->pacer, seconds);
    play->single_step = false;
    return session_step(&play->session, steps, error);
}

static void adjust_scene(void *user, Scene *shown) {
    Playground *play = user;
    rig_adjust(&play->rig, shown);
    shown->render.forces |= play->has_selected;
    shown->render.goals |= play->tool == TOOL_MOVE;
}

static bool draw(Playground *play, int width, int height, ShoalError *error) {
    if (play->canvas.width != width || play->canvas.height != height) {
        canvas_destroy(&play->canvas);
        if (!canvas_create(&play->canvas, play->session.options.gpu.device,
                           (CanvasPlan){width, height, .color_format = GL_RGBA8}, error)) {
            return false;
        }
    }
    Frame frame = {.lag = play->pacer.lead,
                   .pan = {play->rig.pan[0], play->rig.pan[1]},
                   .rate = DISPLAY_RATE,
                   .adjust = adjust_scene,
                   .user = play};
    play->monitor.frames++;
    return renderer_draw(play->session.renderer, &play->canvas, frame, error);
}

static bool advance(Playground *play, const Input *input, int width, ShoalError *error) {
    Monitor *monitor = &play->monitor;
    if (monitor->wants_profile) {
        monitor->profile.count = 0;
        play->session.options.gpu.device->profile = &monitor->profile;
    }
    bool drawn = (monitor->wants_profile ? session_step(&play->session, 1, error)
                                         : simulate(play, input->seconds, error)) &&
                 draw(play, width, input->height, error);
    play->session.options.gpu.device->profile = NULL;
    monitor->wants_profile = false;
    if (drawn && play->video.format) {
        capture_frame(play);
    }
    return drawn;
}

typedef struct {
    double frame_seconds; // that the scene's last frame took
    double panel_used;    // when it last was
    uint32_t drawn_generation;
    bool quit;
} Loop;

static void handle_pointer(Playground *play, Loop *loop, Input *input, int left) {
    if (ui_wants_pointer()) {
        loop->panel_used = input->stirred ? os_seconds() : loop->panel_used;
        input_drop_pointer(input);
    }
    const float pointer[2] = {2 * (input->pointer[0] - (float)left) / (float)play->canvas.width - 1,
                              1 - 2 * input->pointer[1] / (float)play->canvas.height};
    tools_use(play, input, pointer);
    play_apply_edit(play);
    rig_steer(&play->rig, input, play->session.renderer);
}

static bool run_frame(Playground *play, Loop *loop, Input *input, ShoalError *error) {
    double start = os_seconds();
    ui_begin_frame(input->scale);
    if (ui_wants_keys()) {
        input_drop_keys(input);
    }
    int left = play->hides_panel
                   ? 0
                   : (int)fmin(UI_PANEL_WIDTH * (double)input->density, input->width - 1);
    uint32_t generation = play->session.generation;
    // The pointer is aimed at the last frame, which must be this renderer's.
    if (loop->drawn_generation == generation) {
        handle_pointer(play, loop, input, left);
    }
    loop->quit = !handle_keys(play, input);
    play_watch_file(play);
    if (!play->hides_panel) {
        show_panel(play);
    }
    show_boxes(play);

    play->monitor.waits = !play->single_step && loop->frame_seconds > SLOW_FRAME &&
                          start - loop->panel_used < PANEL_PATIENCE &&
                          generation == play->session.generation;
    bool ok = play->monitor.waits || advance(play, input, input->width - left, error);
    loop->drawn_generation = play->session.generation;
    monitor_update(play, input->seconds);
    play->notice_seconds -= fmin(input->seconds, SLOW_FRAME);
    canvas_show(&play->canvas, left);
    // Dear ImGui restores the program that it finds, which a change may have deleted.
    glUseProgram(0);
    ui_end_frame();
    window_present(play->window);
    play->session.world->tunes_while_stepping = true; // and so never before its first frame
    loop->frame_seconds = play->monitor.waits ? loop->frame_seconds : os_seconds() - start;
    return ok;
}

static bool run_loop(Playground *play, ShoalError *error) {
    Loop loop = {0};
    bool ok = true;
    os_catch_interrupt(); // so that a video is finished
    while (ok && !loop.quit) {
        Input input = window_poll(play->window);
        if (input.width > 0 && input.height > 0) {
            ok = run_frame(play, &loop, &input, error);
        }
        loop.quit |= input.quit || os_was_interrupted();
    }
    return ok && shoal_finish(play->session.world, error) &&
           (!play->video.format || sink_commit(&play->video, error));
}

// Compiling the scene's shaders can take seconds the first time. A box is sized in its first frame,
// and shows in its second.
static void show_loading(Window *window, const char *name) {
    for (int frame = 0; frame < 2; frame++) {
        ui_begin_frame(window_poll(window).scale);
        ui_begin_box("loading", 0, 0.5F, 0.5F, false);
        ui_text(UI_PLAIN, "Preparing %s", name);
        ui_end();
        glClearBufferfv(GL_COLOR, 0, (const float[]){0.03F, 0.17F, 0.28F, 1});
        ui_end_frame();
    }
    window_present(window);
}

bool viewer_run(Window *window, ViewerOptions options, ShoalError *error) {
    GlDevice *device = window_device(window);
    Playground *play = allocate(1, sizeof *play, error);
    if (!play || !(ui_create(window_handle(window)) ||
                   FAIL(error, "Dear ImGui does not start on %s", device->name))) {
        checkpoint_free(&options.start);
        free(play);
        return false;
    }
    show_loading(window, options.start.scene->file);
    play->window = window;
    play->pace = 1;
    play->session = (Session){.options = options.world,
                              .overrides = options.overrides,
                              .override_count = options.override_count,
                              .fish = options.fish,
                              .warner = options.warner,
                              .tracks = options.tracks};
    bool ok = session_begin(&play->session, options.start, error);
    if (ok) {
        play_open(play, NULL);
        ok = session_step(&play->session, options.steps, error) && run_loop(play, error);
    }
    ui_destroy();
    sink_discard(&play->video);
    canvas_destroy(&play->canvas);
    session_end(&play->session);
    free(play);
    return ok;
}
