#include "app/viewer/viewer.h"

#include "app/viewer/player/progress.h"
#include "app/viewer/playground.h"
#include "base/activity.h"
#include "render/quality.h"

#include <math.h>
#include <stdlib.h>

// A scene whose frames take this long waits while the panel is in use, and for a moment after.
static const double SLOW_FRAME = 0.2; // s
static const double PANEL_PATIENCE = 0.7;

// Frames a second that are held, with a GPU and with none.
static const double HARDWARE_RATE = 60, SOFTWARE_RATE = 30;

static const double IDLE_WAIT = 0.008;    // s for input, where no display paces a still picture
static const double SEEKING_FRAME = 0.15; // s of steps between two pictures

typedef struct {
    int x, y, width, height; // pixels of the picture, from the window's bottom left
    double frame_seconds;    // that the scene's last frame took
    double panel_used;       // when it last was
    uint32_t drawn_generation;
} Loop;

static bool seek(Playground *play, ShoalError *error) {
    Session *session = &play->session;
    if (play->timeline.wants_seek) {
        ShoalError refusal;
        play->timeline.wants_seek = false;
        play_check(play, session_seek(session, play->timeline.seek_time, &refusal), &refusal);
        play_take_over(play);
        play->pacer.lead = 0;
        play->monitor.next_step = 0;
    }
    bool ok = true;
    uint32_t before = play_world(play)->step;
    double start = os_seconds();
    for (uint32_t steps = 1; ok && session->is_seeking && os_seconds() - start < SEEKING_FRAME;
         steps += (steps + 1) / 2) {
        ok = session_catch_up(session, steps, error);
        governor_skip(&play->governor);
    }
    play->monitor.steps += play_world(play)->step > before ? play_world(play)->step - before : 0;
    return ok;
}

// A video gets every frame, however long each takes.
static bool simulate(Playground *play, double seconds, ShoalError *error) {
    if (play->timeline.wants_seek || play->session.is_seeking) {
        return seek(play, error);
    }
    if (play->video.format) {
        play->pacer.last_steps = UINT16_MAX;
        seconds = 1 / play_scene(play)->world.frame_rate;
    }
    play->paused |= play->single_step;
    play->pacer.time_step = play_scene(play)->world.time_step / play->pace;
    uint32_t steps = play->paused ? play->single_step : pacer_advance(&play->pacer, seconds);
    play->single_step = false;
    play->monitor.steps += steps;
    return session_step(&play->session, steps, error);
}

static void capture(Playground *play) {
    if (play->wants_screenshot) {
        capture_picture(play);
    }
    if (play->wants_video) {
        capture_toggle_video(play);
    }
    play->wants_screenshot = play->wants_video = false;
    if (play->video.format) {
        capture_frame(play);
    }
}

// The host's stages are timed by their backend, and the passes by their device.
static void set_profile(Playground *play, Profile *profile) {
    play->session.options.gpu.device->profile = profile;
    play_world(play)->backend->profile = profile;
}

static bool advance(Playground *play, const Loop *loop, double seconds, ShoalError *error) {
    Monitor *monitor = &play->monitor;
    bool profiles = monitor->wants_profile && !play->session.is_seeking;
    if (profiles) {
        monitor->profile.count = 0;
        set_profile(play, &monitor->profile);
    }
    bool stepped =
        (profiles ? session_step(&play->session, 1, error) : simulate(play, seconds, error)) ||
        play_pause_if_refused(play, error);
    bool drawn = stepped && picture_update(play, loop->width, loop->height, error);
    set_profile(play, NULL);
    monitor->wants_profile = false;
    if (drawn) {
        capture(play);
    }
    // An overlay that reads the fish may be the first to hear of a refusal.
    return drawn || (stepped && play_pause_if_refused(play, error));
}

// The picture fills what the panels leave, in whole pixels.
static void lay_out(Playground *play, Loop *loop, const Input *input) {
    float density = input->density;
    float shown = play->hides_panel ? 0 : density;
    play->screen = (UiRect){0, 0, (float)input->width / density, (float)input->height / density};
    loop->x = (int)fminf(PANEL_WIDTH * shown, (float)input->width - 1);
    loop->y = (int)fminf(timeline_height(play) * shown, (float)input->height - 1);
    loop->width = input->width - loop->x;
    loop->height = (int)fmaxf((float)(input->height - loop->y) - floorf(BAR_HEIGHT * shown), 1);
    play->picture = (UiRect){(float)loop->x / density,
                             (float)(input->height - loop->y - loop->height) / density,
                             (float)loop->width / density, (float)loop->height / density};
}

static void handle_input(Playground *play, Loop *loop, Input *input) {
    if (ui_wants_keys()) {
        bool closes_dialog = play->dialog.kind != DIALOG_NONE && input_has(input, PRESS_ESCAPE);
        input_drop_keys(input);
        input->pressed |= (uint32_t)closes_dialog << PRESS_ESCAPE;
    }
    if (ui_wants_pointer() && !play->drag.is_on) {
        loop->panel_used = input->stirred ? os_seconds() : loop->panel_used;
        input_drop_pointer(input);
    }
    // The pointer is aimed at the last frame, which must be this renderer's.
    if (loop->drawn_generation == handle_generation(play->session.world) &&
        play->dialog.kind == DIALOG_NONE && !*play->refusal) {
        tools_use(play, input);
        play_commit(play);
        rig_steer(&play->rig, input, play->has_view ? &play->view : NULL);
    }
}

static void show_interface(Playground *play, const Input *input) {
    if (!play->hides_panel) {
        float bottom = play->picture.y + play->picture.height;
        show_top_bar(play);
        show_panel(play);
        show_timeline(play, (UiRect){0, bottom, play->screen.width, play->screen.height - bottom});
    }
    show_boxes(play);
    play_commit(play);
    // A drag whose widget is gone has no other end.
    if (!ui_is_busy() && !play->drag.is_on) {
        history_close(&play->session.history);
        play->draft.key = NULL;
    }
    show_dialog(play, input_has(input, PRESS_ENTER));
    play_commit(play);
}

static bool run_frame(Playground *play, Loop *loop, Input *input, ShoalError *error) {
    double start = os_seconds();
    uint32_t generation = handle_generation(play->session.world);
    bool hid_panel = play->hides_panel;
    ui_begin_frame(input->scale, input->density);
    lay_out(play, loop, input);
    handle_input(play, loop, input);
    lay_out(play, loop, input);
    show_interface(play, input);
    play_obey(play, input);
    play_watch_file(play);
    play_keep_edits(play); // before the step and the picture, which may be slow or may crash
    if (play->hides_panel && !hid_panel) {
        lay_out(play, loop, input); // for a screenshot in this very frame
    }

    play->monitor.waits = !play->single_step && loop->frame_seconds > SLOW_FRAME &&
                          start - loop->panel_used < PANEL_PATIENCE && !play->timeline.wants_seek &&
                          !play->session.is_seeking &&
                          generation == handle_generation(play->session.world);
    bool ok = play->monitor.waits || advance(play, loop, input->seconds, error);
    loop->drawn_generation = handle_generation(play->session.world);
    if (!play->hides_panel && play->dialog.kind == DIALOG_NONE) {
        show_handles(play, (UiPoint){input->pointer[0] / input->density,
                                     input->pointer[1] / input->density});
    }
    monitor_update(play, input->seconds);
    play->notice_seconds -= fmin(input->seconds, SLOW_FRAME);
    canvas_show(&play->canvas, loop->x, loop->y, loop->width, loop->height);
    // Dear ImGui restores the program that it finds, which a change may have deleted.
    glUseProgram(0);
    ui_end_frame();
    window_present(play->window);
    waiting_note_frame(&play->canvas, loop->x, loop->y, loop->width, loop->height);
    handle_allow_tuning(play->session.world); // and so never before its first frame
    loop->frame_seconds = play->monitor.waits ? loop->frame_seconds : os_seconds() - start;
    picture_govern(play, input->seconds);
    return ok;
}

static void run_minimized(Playground *play, const Input *input) {
    play->edit.waits = 0;
    play_commit(play);
    play_keep_edits(play);
    if (input->quit) {
        window_restore(play->window); // for the question, if there is one
        play_leave(play, LEAVE_QUIT, NULL);
    }
}

// The user who quits has saved the edits or given them up. After a signal or an error, nobody has.
static void end_recovery(Playground *play) {
    if (play->quit) {
        recovery_discard(&play->recovery);
        return;
    }
    history_close(&play->session.history);
    play_keep_edits(play);
    if (*play->recovery.path) {
        fprintf(stderr, "shoal: the unsaved edits are in %s\n", play->recovery.path);
    }
    recovery_leave(&play->recovery);
}

static bool run_loop(Playground *play, ShoalError *error) {
    Loop loop = {0};
    bool ok = true;
    os_catch_interrupt(); // so that a video is finished
    while (ok && !play->quit && !os_was_interrupted()) {
        Input input = window_poll(play->window, play->is_still ? IDLE_WAIT : 0);
        if (input.width > 0 && input.height > 0) {
            ok = run_frame(play, &loop, &input, error);
        } else {
            run_minimized(play, &input);
        }
    }
    end_recovery(play);
    return ok && (shoal_finish(play->session.world, error) || play_pause_if_refused(play, error)) &&
           (!play->video.format || sink_commit(&play->video, error));
}

static bool take_first_steps(Session *session, uint32_t steps, ShoalError *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < steps; i++) {
        activity_report((Activity){"Simulating", "the first steps", .share = (double)i / steps});
        ok = session_step(session, 1, error);
    }
    return ok;
}

bool viewer_run(Window *window, ViewerOptions options, ShoalError *error) {
    GlDevice *device = window_device(window);
    Playground *play = allocate(1, sizeof *play, error);
    if (!play) {
        checkpoint_free(&options.start);
        return false;
    }
    waiting_begin(window, options.start.scene->file);
    play->window = window;
    play->pace = 1;
    play->governor = governor_create(
        quality_for(device), device->kind == DEVICE_SOFTWARE ? SOFTWARE_RATE : HARDWARE_RATE);
    play->session = (Session){.options = options.world,
                              .quality = quality_for(device),
                              .overrides = options.overrides,
                              .override_count = options.override_count,
                              .fish = options.fish,
                              .on_warning = options.on_warning,
                              .tracks = options.tracks};
    bool ok = session_begin(&play->session, options.start, error);
    if (ok) {
        play_begin_scene(play);
        play->offers_any_scene = options.is_default_scene;
        play_offer_recovery(play);
        ok = (take_first_steps(&play->session, options.steps, error) ||
              play_pause_if_refused(play, error)) &&
             run_loop(play, error);
    }
    waiting_end();
    if (play->edit.exists) {
        document_free(&play->edit.draft);
    }
    gallery_destroy(&play->gallery);
    sink_discard(&play->video);
    canvas_destroy(&play->canvas);
    session_end(&play->session);
    free(play);
    return ok;
}
