// The bar along the window's bottom: playing, and the ruler.
#include "app/viewer/panels/timeline.h"

static const float TICK_ROOM = 64;   // points
static const double LEAST_SPAN = 20; // s
static const double ZOOM_PER_NOTCH = 1.25;

// The least of 1, 2, 5, 10 and so on that is as large.
static double round_up(double number) {
    double power = pow(10, floor(log10(number)));
    double first = number / power;
    if (first <= 2) {
        return power * ceil(first);
    }
    return power * (first <= 5 ? 5 : 10);
}

// The run so far and all keys, with room to go on.
static double fitted_span(Playground *play, double origin) {
    const Session *session = &play->session;
    Timeline *timeline = &play->timeline;
    timeline->reached = fmax(timeline->reached, session_time(session));
    double end = timeline->reached;
    for (size_t i = 0; i < session->timed_key_count; i++) {
        end = fmax(end, session->timed_keys[i].time);
    }
    double span = fmax(1.05 * (end - origin), LEAST_SPAN);
    double step = round_up(span / 10);
    return step * ceil(span / step);
}

static TimeScale scale_for(Playground *play, UiRect rect) {
    Timeline *timeline = &play->timeline;
    double origin = session_is_replay(&play->session) ? play_scene(play)->time_offset : 0;
    // It would else grow under the pointer.
    if (!ui_is_busy() || timeline->fitted_span == 0) {
        timeline->fitted_span = fitted_span(play, origin);
    }
    timeline->span = timeline->span < timeline->fitted_span ? timeline->span : 0;
    double span = timeline->span > 0 ? timeline->span : timeline->fitted_span;
    double now = session_time(&play->session);
    if (!play->paused && (now < timeline->start || now > timeline->start + span)) {
        timeline->start = now;
    }
    timeline->start = fmin(fmax(timeline->start, origin), origin + timeline->fitted_span - span);
    return (TimeScale){timeline->start, span, rect.x + RULER_INSET,
                       fmaxf(rect.width - 2 * RULER_INSET, 1)};
}

static void zoom(Playground *play, TimeScale scale, UiArea area) {
    double about = time_at(scale, area.pointer.x);
    double span = fmax(scale.span * pow(ZOOM_PER_NOTCH, -(double)area.scroll),
                       30 * play_scene(play)->world.time_step);
    play->timeline.span = span;
    play->timeline.start = about - (about - scale.start) * span / scale.span;
}

void timeline_seek(Playground *play, double time) {
    play->timeline.wants_seek = play->paused = true;
    play->timeline.seek_time = time;
}

double snapped_time(TimeScale scale, float x) {
    double grain = round_up(scale.span / (double)scale.width);
    double time = fmin(fmax(time_at(scale, x), scale.start), scale.start + scale.span);
    return round_to_digits(grain * round(time / grain), 13);
}

static void paint_ruler(const Playground *play, TimeScale scale, UiRect rect) {
    const Session *session = &play->session;
    float base = rect.y + rect.height - 3;
    double tick = round_up(scale.span * (double)(TICK_ROOM / scale.width));
    double first = tick * ceil(scale.start / tick);
    for (int i = 0; first + i * tick <= scale.start + scale.span * (1 + 1e-9); i++) {
        char text[32];
        float x = x_of(scale, first + i * tick);
        snprintf(text, sizeof text, "%.10g", first + i * tick);
        ui_paint_line((UiPoint){x, base - 16}, (UiPoint){x, base}, UI_LINE, 1);
        if (x + 24 < rect.x + rect.width) {
            ui_paint_caption((UiPoint){x + 5, base - 11}, UI_FAINT, text);
        }
        snprintf(text, sizeof text, "%.10g s", first + i * tick);
        ui_name_point(text, (UiPoint){x, base - 8});
    }
    float done = x_of(scale, scene_time(play_scene(play), play_world(play)->step));
    float head = x_of(scale, session_time(session));
    uint32_t color = session->is_exact ? UI_ACCENT : UI_FAINT;
    ui_paint_rect((UiRect){scale.left, base - 1.5F, scale.width, 3}, UI_LINE, 1.5F);
    ui_paint_rect(
        (UiRect){scale.left, base - 1.5F, fminf(fmaxf(done - scale.left, 0), scale.width), 3},
        color, 1.5F);
    if (head >= scale.left - 1 && head <= scale.left + scale.width + 1) {
        ui_paint_disc((UiPoint){head, base}, 5.5F, UI_PLAIN);
    }
}

static void show_transport(Playground *play) {
    static const char *const PACES[] = {"1/50×", "1/10×", "1/4×", "1/2×", "1×", "2×", "4×", NULL};
    static const double FACTORS[] = {0.02, 0.1, 0.25, 0.5, 1, 2, 4};
    if (ui_button("##Restart", ICON_RESTART, UI_QUIET)) {
        play_press(play, PRESS_RESTART);
    }
    ui_help("From the start, with the present settings (R)");
    ui_same_line();
    play->paused ^= ui_button(play->paused ? "##Play" : "##Pause",
                              play->paused ? ICON_PLAY : ICON_PAUSE, UI_NORMAL);
    ui_help("Play or pause (Space)");
    ui_same_line();
    play->single_step |= ui_button("##Step", ICON_STEP, UI_QUIET);
    ui_help("One step (.)");
    ui_same_line();
    uint32_t pace = 0;
    while (FACTORS[pace] < play->pace) {
        pace++;
    }
    ui_next_width(68);
    ui_choice("##speed", PACES, &pace);
    play->pace = FACTORS[pace];
    ui_same_line();
    ui_label(UI_PLAIN, " %.2f s", session_time(&play->session));
    if (!play->session.is_exact) {
        ui_same_line_at_right(play->screen.width - play->picture.x + 56);
        if (ui_button("Rerun", ICON_NONE, UI_QUIET)) {
            timeline_seek(play, session_time(&play->session));
        }
        ui_help("The fish swam on through an edit, so a render has them elsewhere. This runs the "
                "scene as it is now, up to this time.");
    }
}

void show_timeline(Playground *play, UiRect place) {
    const Session *session = &play->session;
    ui_begin_panel("timeline", place, UI_BAR);
    show_transport(play);
    ui_same_line_at_right(place.width - play->picture.x - 12);
    UiArea ruler = ui_area("##ruler", 0, UI_ROW);
    TimeScale scale = scale_for(play, ruler.rect);
    if (ruler.held) {
        timeline_seek(play, snapped_time(scale, ruler.pointer.x));
    } else if (ruler.scroll != 0) {
        zoom(play, scale, ruler);
    }
    paint_ruler(play, scale, ruler.rect);
    if (session->timed_key_count > 0) {
        ui_space(0);
        ui_begin_scroll("lanes", place.height - BAR_HEIGHT);
        show_lanes(play, scale);
        ui_end_scroll();
    }
    ui_end();
}
