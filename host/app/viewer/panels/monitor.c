// Plots of the school's order, and how the machine is keeping up.
#include "app/viewer/playground.h"

#include <math.h>
#include <string.h>

static const double WARNING_SECONDS = 15;
static const double RENEWAL_SECONDS = 0.5;
static const uint32_t GREEN = 0x93d9a3;
static const double PLOT_SECONDS = 30; // simulated, across a plot

static void update_title(const Playground *play) {
    const World *world = play_world(play);
    const char *pace = play->pacer.behind ? ", slower than life" : "";
    char selected[32] = "";
    if (play->is_inspecting) {
        snprintf(selected, sizeof selected, ", fish %u", play->inspected);
    }
    char title[512];
    snprintf(title, sizeof title, "Shoal: %.100s%s, %u fish, step %u%s, %s camera%s%s",
             os_file_name(play->session.source), session_is_edited(&play->session) ? "*" : "",
             world->model.fish_count, world->step, play->paused ? ", paused" : pace,
             CAMERA_NAMES[play->rig.shown.mode], selected, play->video.format ? ", recording" : "");
    window_set_title(play->window, title);
}

static void add_point(Monitor *monitor, const ShoalStatistics *order) {
    // The first point fills the plot, which would else show a leap from 0.
    for (uint32_t i = 0; i < (monitor->points ? 1 : PLOT_POINTS); i++) {
        monitor->polarizations[(monitor->points + i) % PLOT_POINTS] = (float)order->polarization;
        monitor->millings[(monitor->points + i) % PLOT_POINTS] = (float)order->milling;
    }
    monitor->points++;
}

static void update_plots(Playground *play) {
    Monitor *monitor = &play->monitor;
    World *world = play_world(play);
    Session *session = &play->session;
    ShoalError error;
    if (session->order_ticket && shoal_is_answered(session->world, session->order_ticket)) {
        const ShoalAnswer *answer = shoal_collect(session->world, session->order_ticket, &error);
        session->order_ticket = 0;
        if (answer) {
            add_point(monitor, &answer->statistics);
        } else {
            play_check(play, false, &error);
        }
    }
    uint32_t species = (uint32_t)(play_school(play) - play_scene(play)->species);
    if (!session->order_ticket && species != monitor->species) {
        monitor->species = species;
        monitor->points = monitor->next_step = 0;
    }
    if (!session->order_ticket && world->step >= monitor->next_step) {
        ShoalQuery query = {SHOAL_QUERY_STATISTICS, .species = (uint64_t)1 << species};
        session->order_ticket = shoal_ask(session->world, &query, &error);
        if (!session->order_ticket) {
            play_check(play, false, &error);
        }
        monitor->next_step = world->step + (uint32_t)ceil(PLOT_SECONDS / PLOT_POINTS /
                                                          world->scene->world.time_step);
    }
}

// Only the plots and the totals come from the GPU, and those without a wait.
void monitor_update(Playground *play, double seconds) {
    Monitor *monitor = &play->monitor;
    World *world = play_world(play);
    if (!play->hides_panel) {
        update_plots(play);
    }
    monitor->seconds += seconds;
    if (monitor->seconds < RENEWAL_SECONDS) {
        return;
    }
    ShoalError error;
    if (!gl_device_check(play->session.options.gpu.device, &error) ||
        (!handle_poll(play->session.world, &error) && !play_pause_if_refused(play, &error))) {
        play->paused = !play_check(play, false, &error);
    }
    char *warning = play->session.options.gpu.device->latest_warning;
    if (*warning && !play->notice_is_error) {
        play_notify(play, "%s", warning);
        play->notice_seconds = WARNING_SECONDS;
        *warning = '\0';
    }
    monitor->crowded = world->totals.crowded > monitor->crowded_before;
    if (monitor->crowded && !monitor->was_ever_crowded) {
        fputs("shoal: " SAMPLED_CROWD "\n", stderr);
        monitor->was_ever_crowded = true;
    }
    monitor->crowded_before = world->totals.crowded;
    monitor->frame_rate = monitor->frames / monitor->seconds;
    monitor->step_rate = monitor->steps / monitor->seconds;
    monitor->seconds = 0;
    monitor->frames = monitor->steps = 0;
    update_title(play);
}

static void show_plot(const Monitor *monitor, const char *name, const float *values,
                      uint32_t color) {
    char caption[48];
    snprintf(caption, sizeof caption, "%s %.2f", name,
             (double)values[(monitor->points + PLOT_POINTS - 1) % PLOT_POINTS]);
    ui_plot(caption, values, PLOT_POINTS, (int)(monitor->points % PLOT_POINTS), color);
}

static void show_backend(const Playground *play) {
    const WorldOptions *options = handle_options(play->session.world);
    const Tuning *tuning = &play_world(play)->backend->tuning;
    if (options->backend == BACKEND_GPU) {
        ui_text(UI_FAINT, "search: %s, groups of %u%s", SEARCH_NAMES[tuning->search.kind],
                tuning->search.group_size,
                tuning->scene_kind || options->gpu.search != SEARCH_AUTO ? "" : "; tuning");
    } else {
        ui_text(UI_FAINT, "steps: %s backend, %d thread%s", BACKEND_NAMES[options->backend],
                options->threads, options->threads == 1 ? "" : "s");
    }
}

static void show_profile(Playground *play) {
    Monitor *monitor = &play->monitor;
    monitor->wants_profile |=
        ui_button("Measure again", ICON_NONE, UI_NORMAL) || monitor->profile.count == 0;
    ui_help("Times one step and one frame, and waits for each pass by itself");
    double longest = 1e-9;
    for (size_t i = 0; i < monitor->profile.count; i++) {
        longest = fmax(longest, monitor->profile.passes[i].seconds);
    }
    for (size_t i = 0; i < monitor->profile.count; i++) {
        const char *label = monitor->profile.passes[i].label;
        char text[96];
        snprintf(text, sizeof text, "%.2f ms  %.*s", 1000 * monitor->profile.passes[i].seconds,
                 (int)strcspn(label, "."), label);
        ui_bar((float)(monitor->profile.passes[i].seconds / longest),
               strncmp(label, "render/", strlen("render/")) == 0 ? GREEN : UI_ACCENT, text);
    }
}

void monitor_show(Playground *play) {
    const Monitor *monitor = &play->monitor;
    if (ui_branch("Order of the school", false)) {
        show_plot(monitor, "polarization", monitor->polarizations, GREEN);
        show_plot(monitor, "milling", monitor->millings, UI_WARNING);
    }
    if (ui_branch("Time per pass", false)) {
        ui_text(UI_FAINT, "%s", play->session.options.gpu.device->name);
        show_backend(play);
        show_profile(play);
    }
}

void monitor_show_rates(const Playground *play) {
    const Monitor *monitor = &play->monitor;
    const SceneRender *render = &play_scene(play)->render;
    Detail detail = governor_detail(&play->governor);
    char count[32];
    ui_begin_box("rates", play->picture, (UiPoint){0, 1}, false);
    ui_text(UI_PLAIN, "%s fish  ·  %.0f steps/s  ·  %.*f frames/s",
            format_count(play_world(play)->model.fish_count, count), monitor->step_rate,
            monitor->frame_rate < 10, monitor->frame_rate);
    if (render->quality == QUALITY_AUTO && play->governor.level > play->governor.best) {
        ui_same_line();
        ui_text(UI_FAINT, " %s, %.0f%%",
                section_key(&render->section, &render->quality)->choices[detail.quality],
                100 * detail.resolution);
    }
    ui_end();
}
