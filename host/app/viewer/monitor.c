// Plots of the school's order, and how the machine is keeping up.
#include "app/viewer/playground.h"

#include "app/viewer/ui.h"
#include "sim/gpu/gpu.h"

#include <math.h>
#include <string.h>

static const double RENEWAL_SECONDS = 0.5;
static const double PLOT_SECONDS = 30; // simulated, across a plot

static void update_title(const Playground *play) {
    const World *world = play_world(play);
    const char *pace = play->pacer.behind ? ", slower than life" : "";
    char selected[32] = "";
    if (play->has_selected) {
        snprintf(selected, sizeof selected, ", fish %u", play->selected);
    }
    char title[512];
    snprintf(title, sizeof title, "Shoal: %.100s, %u fish, step %u%s, %s camera%s%s",
             os_file_name(play->session.source), world->model.fish_count, world->step,
             play->paused ? ", paused" : pace, CAMERA_NAMES[play->rig.shown.mode], selected,
             play->video.format ? ", recording" : "");
    window_set_title(play->window, title);
}

static void add_point(Monitor *monitor, Order order) {
    // The first point fills the plot, which would else show a leap from 0.
    for (uint32_t i = 0; i < (monitor->points ? 1 : PLOT_POINTS); i++) {
        monitor->polarizations[(monitor->points + i) % PLOT_POINTS] = order.polarization;
        monitor->millings[(monitor->points + i) % PLOT_POINTS] = order.milling;
    }
    monitor->points++;
}

static void update_plots(Playground *play) {
    Monitor *monitor = &play->monitor;
    World *world = play_world(play);
    Order order;
    if (monitor->awaits_order && gpu_collect_order(world, &order)) {
        add_point(monitor, order);
        monitor->awaits_order = false;
    }
    if (!monitor->awaits_order && world->step >= monitor->next_step) {
        ShoalError error;
        monitor->awaits_order =
            gpu_request_order(world, monitor->species, &error) || play_check(play, false, &error);
        monitor->next_step = world->step + (uint32_t)ceil(PLOT_SECONDS / PLOT_POINTS /
                                                          world->scene->world.time_step);
    }
}

// Only the panel's figures come from the GPU, and those without a wait.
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
        (!play->hides_panel && !gpu_poll_totals(world->backend, &world->totals, &error))) {
        play->paused = !play_check(play, false, &error);
    }
    monitor->crowded = world->totals.crowded > monitor->crowded_before;
    monitor->crowded_before = world->totals.crowded;
    monitor->frame_rate = monitor->frames / monitor->seconds;
    monitor->seconds = 0;
    monitor->frames = 0;
    update_title(play);
}

static void show_plot(const Monitor *monitor, const char *name, const float *values,
                      uint32_t color) {
    char caption[48];
    snprintf(caption, sizeof caption, "%s %.2f", name,
             (double)values[(monitor->points + PLOT_POINTS - 1) % PLOT_POINTS]);
    ui_plot(caption, values, PLOT_POINTS, (int)(monitor->points % PLOT_POINTS), color);
}

static void show_profile(Playground *play) {
    Monitor *monitor = &play->monitor;
    const Tuning *tuning = &play_world(play)->backend->tuning;
    ui_text(UI_FAINT, "search: %s, groups of %u%s", SEARCH_NAMES[tuning->search.kind],
            tuning->search.group_size,
            tuning->scene_kind || play->session.options.gpu.search != SEARCH_AUTO ? ""
                                                                                  : "; tuning");
    monitor->wants_profile |= ui_button("Measure again") || monitor->profile.count == 0;
    ui_help("Times one step and one frame, and waits for each pass by itself");
    double longest = 1e-9;
    for (size_t i = 0; i < monitor->profile.count; i++) {
        longest = fmax(longest, monitor->profile.passes[i].seconds);
    }
    for (size_t i = 0; i < monitor->profile.count; i++) {
        const char *label = monitor->profile.passes[i].label;
        char text[96];
        snprintf(text, sizeof text, "%8.2f ms %.*s", 1000 * monitor->profile.passes[i].seconds,
                 (int)strcspn(label, "."), label);
        ui_bar((float)(monitor->profile.passes[i].seconds / longest),
               *label == 'r' ? 0x8cff9e : 0x7fe6ff, text);
    }
}

void monitor_show(Playground *play) {
    Monitor *monitor = &play->monitor;
    const Scene *scene = play_scene(play);
    const World *world = play_world(play);
    ui_text(UI_PLAIN, "%u fish, %.1f s, %.*f frames/s", world->model.fish_count,
            scene_time(scene, world->step), monitor->frame_rate < 10, monitor->frame_rate);
    ui_text(UI_FAINT, "%s", play->session.options.gpu.device->name);
    show_plot(monitor, "polarization", monitor->polarizations, 0x8cff9e);
    ui_same_line();
    show_plot(monitor, "milling", monitor->millings, 0xffd24d);
    const char *names[MAX_SPECIES + 1] = {0};
    for (uint32_t i = 0; i < scene->species_count; i++) {
        names[i] = scene->species[i].section.name;
    }
    uint32_t species = monitor->species;
    if (scene->species_count > 1) {
        ui_label("plots are of", NULL, false, NULL);
        if (ui_choice("##plotted", names, &species)) {
            *monitor = (Monitor){.species = species,
                                 .crowded_before = monitor->crowded_before,
                                 .frame_rate = monitor->frame_rate};
        }
    }
    if (ui_branch("Time per pass")) {
        show_profile(play);
        ui_end_branch();
    }
}
