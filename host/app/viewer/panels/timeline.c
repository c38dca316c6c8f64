// The bar along the window's bottom: the play buttons, the ruler, and a lane for each timed key.
#include "app/viewer/panels/panels.h"

#include "scene/builder.h"
#include "scene/timeline.h"

// In points.
enum { RULER_INSET = 10, LANE_HEIGHT = 20 };
static const float TICK_ROOM = 64, KEY_REACH = 8, DRAG_SLOP = 3;

enum { MAX_LANES_SHOWN = 4 };
static const double LEAST_SPAN = 20; // s
static const double ZOOM_PER_NOTCH = 1.25;

// Converts between seconds and the window's x.
typedef struct {
    double start, span;
    float left, width;
} TimeScale;

static float x_of(TimeScale scale, double time) {
    return scale.left + scale.width * (float)((time - scale.start) / scale.span);
}

static double time_at(TimeScale scale, float x) {
    return scale.start + scale.span * (double)((x - scale.left) / scale.width);
}

// ---- The ruler ----

// Rounds up to 1, 2 or 5 times a power of ten.
static double round_up(double number) {
    double power = pow(10, floor(log10(number)));
    double first = number / power;
    if (first <= 2) {
        return power * ceil(first);
    }
    return power * (first <= 5 ? 5 : 10);
}

// A span that covers the run so far and all keyframes, with room to go on.
static double fitted_span(Timeline *timeline, const Session *session, double origin) {
    timeline->reached = fmax(timeline->reached, session_time(session));
    double end = timeline->reached;
    for (size_t i = 0; i < session->timed_key_count; i++) {
        end = fmax(end, session->timed_keys[i].time);
    }
    double span = fmax(1.05 * (end - origin), LEAST_SPAN);
    double step = round_up(span / 10);
    return step * ceil(span / step);
}

static TimeScale scale_for(Timeline *timeline, const Editor *editor, UiRect rect) {
    double origin = session_is_replay(&editor->session) ? editor_scene(editor)->time_offset : 0;
    // The span must not grow under the pointer during a drag.
    if (!ui_is_busy() || timeline->fitted_span == 0) {
        timeline->fitted_span = fitted_span(timeline, &editor->session, origin);
    }
    timeline->span = timeline->span < timeline->fitted_span ? timeline->span : 0;
    double span = timeline->span > 0 ? timeline->span : timeline->fitted_span;
    double now = session_time(&editor->session);
    if (!editor->player->paused && (now < timeline->start || now > timeline->start + span)) {
        timeline->start = now;
    }
    timeline->start = fmin(fmax(timeline->start, origin), origin + timeline->fitted_span - span);
    return (TimeScale){timeline->start, span, rect.x + RULER_INSET,
                       fmaxf(rect.width - 2 * RULER_INSET, 1)};
}

static void zoom(Timeline *timeline, TimeScale scale, UiArea area, double time_step) {
    double about = time_at(scale, area.pointer.x);
    double span = fmax(scale.span * pow(ZOOM_PER_NOTCH, -(double)area.scroll), 30 * time_step);
    timeline->span = span;
    timeline->start = about - (about - scale.start) * span / scale.span;
}

// Pauses, and seeks once the panels have been drawn.
static void seek(Editor *editor, double time) {
    editor->wants_seek = editor->player->paused = true;
    editor->seek_time = time;
}

// A round time that is at most about a point away from x.
static double snapped_time(TimeScale scale, float x) {
    double grain = round_up(scale.span / (double)scale.width);
    double time = fmin(fmax(time_at(scale, x), scale.start), scale.start + scale.span);
    return round_to_digits(grain * round(time / grain), 13);
}

static void paint_ruler(const Session *session, TimeScale scale, UiRect rect) {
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
    float done = x_of(scale, shoal_time(session->world));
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

// ---- The lanes ----

static bool starts_lane(const Session *session, size_t i) {
    const TimedKey *keys = session->timed_keys;
    return i == 0 || keys[i].section != keys[i - 1].section || keys[i].key != keys[i - 1].key;
}

float timeline_height(const Session *session, float screen_height) {
    float lanes = 0;
    for (size_t i = 0; i < session->timed_key_count; i++) {
        lanes += (float)starts_lane(session, i);
    }
    float most = fminf(MAX_LANES_SHOWN, floorf(screen_height / 8 / LANE_HEIGHT)) + 0.5F;
    return BAR_HEIGHT + (lanes > 0 ? fminf(lanes, most) * LANE_HEIGHT + 4 : 0);
}

// A lane's first keyframe is the value at 0 s, whether or not the text marks that as timed.
typedef struct {
    const Section *section;
    const Key *key;
    Track track;
} Lane;

static double key_time(Lane lane, size_t i) {
    return i < lane.track.count ? lane.track.first[i].time : 0;
}

// The keyframe at x, counted from 1, or 0 if there is none.
static int key_near(Lane lane, TimeScale scale, float x) {
    int nearest = 0;
    float least = KEY_REACH;
    for (size_t i = 0; i == 0 || i < lane.track.count; i++) {
        float distance = fabsf(x_of(scale, key_time(lane, i)) - x);
        nearest = distance <= least ? (int)i + 1 : nearest;
        least = fminf(least, distance);
    }
    return nearest;
}

static void drag_key(Timeline *timeline, Editor *editor, Lane lane, TimeScale scale, UiArea area) {
    if (area.pressed) {
        timeline->held = key_near(lane, scale, area.pointer.x);
        timeline->held_from = area.pointer.x;
        timeline->held_time = -1;
    }
    double time = key_time(lane, (size_t)timeline->held - 1);
    if (timeline->held_time >= 0 || fabsf(area.pointer.x - timeline->held_from) > DRAG_SLOP) {
        timeline->held_time = snapped_time(scale, area.pointer.x);
    }
    if (!timeline->held) {
        seek(editor, snapped_time(scale, area.pointer.x));
    } else if (area.released && timeline->held_time < 0) {
        seek(editor, time);
        editor_select(editor, lane.section->name);
    } else if (area.released && timeline->held_time != time) {
        editor_move_keyframe(editor, lane.section, lane.key, time, timeline->held_time);
    }
}

static void paint_lane(const Timeline *timeline, double now, Lane lane, TimeScale scale,
                       UiArea area) {
    float y = area.rect.y + area.rect.height / 2;
    float head = x_of(scale, now);
    int near = area.hovered ? key_near(lane, scale, area.pointer.x) : 0;
    ui_paint_line((UiPoint){scale.left, y}, (UiPoint){scale.left + scale.width, y}, UI_FIELD, 1);
    if (head >= scale.left - 1) {
        ui_paint_line((UiPoint){head, y - LANE_HEIGHT / 2.0F},
                      (UiPoint){head, y + LANE_HEIGHT / 2.0F}, UI_FAINT, 1);
    }
    for (size_t i = 0; i == 0 || i < lane.track.count; i++) {
        bool is_held = area.held && timeline->held == (int)i + 1 && timeline->held_time >= 0;
        double time = is_held ? timeline->held_time : key_time(lane, i);
        UiPoint place = {x_of(scale, time), y};
        char text[3 * NAME_SIZE];
        if (place.x < area.rect.x || place.x > area.rect.x + area.rect.width) {
            continue;
        }
        ui_paint_diamond(place, is_held || near == (int)i + 1 ? 7 : 5, UI_WARNING, true);
        snprintf(text, sizeof text, "%s.%s@%g", lane.section->name, lane.key->name, time);
        ui_name_point(text, place);
        if (is_held) {
            snprintf(text, sizeof text, "%g s", time);
            ui_paint_caption((UiPoint){place.x + 11, y}, UI_PLAIN, text);
        }
    }
}

static void explain_key(const Scene *scene, Lane lane, int key) {
    char value[256];
    char help[512];
    const void *field = (const char *)lane.section + lane.key->offset;
    value_format(lane.key, lane.track.count ? &lane.track.first[key - 1].value : field, scene,
                 value, sizeof value);
    snprintf(help, sizeof help,
             "%s at %g s\n\nClick to go there, drag to move it, right-click to delete it.", value,
             key_time(lane, (size_t)key - 1));
    ui_help(help);
}

static void show_lane(Timeline *timeline, Editor *editor, const TimedKey *first, TimeScale scale) {
    Lane lane = {
        first->section, first->key,
        scene_track(editor_scene(editor), (const char *)first->section + first->key->offset)};
    ui_push_scope(lane.section->name);
    ui_push_scope(lane.key->name);
    UiArea name = ui_area("##lane name", scale.left - RULER_INSET - 18, LANE_HEIGHT - 4);
    char text[2 * NAME_SIZE];
    snprintf(text, sizeof text, "%.24s  ·  %s", section_title(lane.section), lane.key->name);
    ui_paint_caption((UiPoint){name.rect.x + 6, name.rect.y + name.rect.height / 2},
                     name.hovered || lane.section == editor_selection(editor) ? UI_PLAIN : UI_FAINT,
                     text);
    if (name.released) {
        editor_select(editor, lane.section->name);
    }
    ui_same_line();
    UiArea area = ui_area("##lane", 0, LANE_HEIGHT - 4);
    int near = area.hovered ? key_near(lane, scale, area.pointer.x) : 0;
    if (area.held || area.released) {
        drag_key(timeline, editor, lane, scale, area);
    } else if (near && area.right_clicked) {
        editor_remove_keyframe(editor, lane.section, lane.key, key_time(lane, (size_t)near - 1));
    } else if (near) {
        explain_key(editor_scene(editor), lane, near);
    }
    paint_lane(timeline, session_time(&editor->session), lane, scale, area);
    ui_pop_scope();
    ui_pop_scope();
}

// ---- The bar ----

static void show_transport(Editor *editor, Input *input) {
    Player *player = editor->player;
    static const char *const SPEEDS[] = {"1/50×", "1/10×", "1/4×", "1/2×", "1×", "2×", "4×", NULL};
    static const double FACTORS[] = {0.02, 0.1, 0.25, 0.5, 1, 2, 4};
    show_action(input, "##Restart", ICON_RESTART, UI_QUIET, ACTION_RESTART,
                "From the start, with the present settings (R)");
    player->paused ^= ui_button(player->paused ? "##Play" : "##Pause",
                                player->paused ? ICON_PLAY : ICON_PAUSE, UI_NORMAL);
    ui_help("Play or pause (Space)");
    ui_same_line();
    player->single_step |= ui_button("##Step", ICON_STEP, UI_QUIET);
    ui_help("One step (.)");
    ui_same_line();
    uint32_t speed = 0;
    while (FACTORS[speed] < player->speed) {
        speed++;
    }
    ui_next_width(68);
    ui_choice("##speed", SPEEDS, &speed);
    player->speed = FACTORS[speed];
    ui_same_line();
    ui_label(UI_PLAIN, " %.2f s", session_time(&editor->session));
    if (!editor->session.is_exact) {
        ui_same_line_at_right(player->screen.width - player->picture.x + 56);
        if (ui_button("Rerun", ICON_NONE, UI_QUIET)) {
            seek(editor, session_time(&editor->session));
        }
        ui_help("The fish swam on through an edit, so a render has them elsewhere. This runs the "
                "scene as it is now, up to this time.");
    }
}

void show_timeline(Timeline *timeline, Editor *editor, Input *input) {
    UiRect screen = editor->player->screen;
    UiRect picture = editor->player->picture;
    UiRect place = {0, picture.y + picture.height, screen.width,
                    screen.height - (picture.y + picture.height)};
    const Session *session = &editor->session;
    ui_begin_panel("timeline", place, UI_BAR);
    show_transport(editor, input);
    ui_same_line_at_right(place.width - picture.x - 12);
    UiArea ruler = ui_area("##ruler", 0, UI_ROW);
    TimeScale scale = scale_for(timeline, editor, ruler.rect);
    if (ruler.held) {
        seek(editor, snapped_time(scale, ruler.pointer.x));
    } else if (ruler.scroll != 0) {
        zoom(timeline, scale, ruler, shoal_time_step(session->world));
    }
    paint_ruler(session, scale, ruler.rect);
    if (session->timed_key_count > 0) {
        ui_space(0);
        ui_begin_scroll("lanes", place.height - BAR_HEIGHT);
        for (size_t i = 0; i < session->timed_key_count; i++) {
            if (starts_lane(session, i)) {
                show_lane(timeline, editor, &session->timed_keys[i], scale);
            }
        }
        ui_end_scroll();
    }
    ui_end();
}
