// Below the ruler, a lane for each timed key, with a diamond at each of its times.
#include "app/viewer/panels/timeline.h"

#include "scene/timeline.h"

enum { LANE_HEIGHT = 20, MAX_LANES_SHOWN = 4 };
static const float KEY_REACH = 8, DRAG_SLOP = 3; // points

static bool starts_lane(const Session *session, size_t i) {
    const TimedKey *keys = session->timed_keys;
    return i == 0 || keys[i].section != keys[i - 1].section || keys[i].key != keys[i - 1].key;
}

float timeline_height(const Playground *play) {
    float lanes = 0;
    for (size_t i = 0; i < play->session.timed_key_count; i++) {
        lanes += (float)starts_lane(&play->session, i);
    }
    float most = fminf(MAX_LANES_SHOWN, floorf(play->screen.height / 8 / LANE_HEIGHT)) + 0.5F;
    return BAR_HEIGHT + (lanes > 0 ? fminf(lanes, most) * LANE_HEIGHT + 4 : 0);
}

// A lane's key 0 is the value at 0 s, whether or not the text marks that as timed.
typedef struct {
    const Section *section;
    const Key *key;
    Track track;
} Lane;

static double key_time(Lane lane, size_t i) {
    return i < lane.track.count ? lane.track.first[i].time : 0;
}

// Counted from 1, or 0 for none.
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

static void drag_key(Playground *play, Lane lane, TimeScale scale, UiArea area) {
    Timeline *timeline = &play->timeline;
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
        timeline_seek(play, snapped_time(scale, area.pointer.x));
    } else if (area.released && timeline->held_time < 0) {
        timeline_seek(play, time);
        play_select(play, lane.section->name);
    } else if (area.released && timeline->held_time != time) {
        play_move_key(play, lane.section, lane.key, time, timeline->held_time);
    }
}

static void paint_lane(const Playground *play, Lane lane, TimeScale scale, UiArea area) {
    const Timeline *timeline = &play->timeline;
    float y = area.rect.y + area.rect.height / 2;
    float head = x_of(scale, session_time(&play->session));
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

static void explain_key(const Playground *play, Lane lane, int key) {
    char value[256];
    char help[512];
    const void *field = (const char *)lane.section + lane.key->offset;
    value_format(lane.key, lane.track.count ? &lane.track.first[key - 1].value : field,
                 play_scene(play), value, sizeof value);
    snprintf(help, sizeof help,
             "%s at %g s\n\nClick to go there, drag to move it, right-click to delete it.", value,
             key_time(lane, (size_t)key - 1));
    ui_help(help);
}

static void show_lane(Playground *play, const TimedKey *first, TimeScale scale) {
    Lane lane = {first->section, first->key,
                 scene_track(play_scene(play), (const char *)first->section + first->key->offset)};
    ui_push_named_scope(lane.section->name);
    ui_push_scope(lane.key);
    UiArea name = ui_area("##lane name", scale.left - RULER_INSET - 18, LANE_HEIGHT - 4);
    char text[2 * NAME_SIZE];
    snprintf(text, sizeof text, "%.24s  ·  %s", section_title(lane.section), lane.key->name);
    ui_paint_caption((UiPoint){name.rect.x + 6, name.rect.y + name.rect.height / 2},
                     name.hovered || lane.section == play_selection(play) ? UI_PLAIN : UI_FAINT,
                     text);
    if (name.released) {
        play_select(play, lane.section->name);
    }
    ui_same_line();
    UiArea area = ui_area("##lane", 0, LANE_HEIGHT - 4);
    int near = area.hovered ? key_near(lane, scale, area.pointer.x) : 0;
    if (area.held || area.released) {
        drag_key(play, lane, scale, area);
    } else if (near && area.right_clicked) {
        play_remove_key(play, lane.section, lane.key, key_time(lane, (size_t)near - 1));
    } else if (near) {
        explain_key(play, lane, near);
    }
    paint_lane(play, lane, scale, area);
    ui_pop_scope();
    ui_pop_scope();
}

void show_lanes(Playground *play, TimeScale scale) {
    for (size_t i = 0; i < play->session.timed_key_count; i++) {
        if (starts_lane(&play->session, i)) {
            show_lane(play, &play->session.timed_keys[i], scale);
        }
    }
}
