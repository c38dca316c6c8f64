// What is drawn over the picture for editing: marks, the selection's outline, and its gizmo.
#include "app/viewer/playground.h"

#include "scene/timeline.h"

static const uint32_t HANDLE_COLORS[HANDLE_COUNT] = {0xff7d73, 0x93e07f, 0x7db4ff, 0xffffff};
static const uint32_t SHADOW = 0x90000a12, LIT = 0xffe9a8;
enum { ROUTE_PIECES = 8 }; // between two keys

typedef struct {
    const Projection *projection;
    uint32_t color;
} Ink;

static void paint_line(void *user, Point from, Point to) {
    const Ink *ink = user;
    UiPoint ends[2];
    if (project_line(ink->projection, from, to, ends)) {
        ui_paint_line(ends[0], ends[1], ink->color, 1.3F);
    }
}

static void name_place(const char *kind, const char *name, UiPoint place) {
    char label[2 * NAME_SIZE];
    snprintf(label, sizeof label, "%s %s", kind, name);
    ui_name_point(label, place);
}

static void show_markers(const Playground *play, const Projection *projection, UiPoint pointer) {
    const Section *selection = play_selection(play);
    const Section *section = NULL;
    for (uint32_t i = 0; (section = scene_section(play_scene(play), i)); i++) {
        UiPoint place;
        if (section != selection && tools_marker(play, section, &place)) {
            bool is_near = distance_in_picture(place, pointer) < 12;
            ui_paint_disc(place, 11, ui_faded(UI_BAR, is_near ? 0.85F : 0.45F));
            ui_paint_icon(section_icon(section->kind), place,
                          is_near ? LIT : ui_faded(UI_PLAIN, 0.8F));
            if (is_near) {
                ui_paint_caption((UiPoint){place.x + 16, place.y}, UI_PLAIN, section->name);
            }
            name_place("thing", section->name, place);
        } else if (section->kind == SECTION_OBSTACLE &&
                   project(projection, point_of(section_center(section)), &place)) {
            name_place("thing", section->name, place);
        }
    }
}

// Where a timed center goes, with a diamond at each key.
static void show_route(const Playground *play, const Projection *projection) {
    Track track = scene_track(play_scene(play), section_center(play_selection(play)));
    Ink ink = {projection, ui_faded(UI_WARNING, 0.6F)};
    for (size_t i = 0; i < track.count; i++) {
        const Keyframe *key = &track.first[i];
        Point last = point_of(key->value.numbers);
        UiPoint place;
        if (project(projection, last, &place)) {
            ui_paint_diamond(place, 4, UI_WARNING, true);
        }
        for (int piece = 1; i + 1 < track.count && piece <= ROUTE_PIECES; piece++) {
            Point next = last;
            track_seek(track, key->time + (key[1].time - key->time) * piece / ROUTE_PIECES,
                       next.at);
            paint_line(&ink, last, next);
            last = next;
        }
    }
}

static void show_path_points(const Thing *thing, const Projection *projection, bool is_dragged) {
    Ink ink = {projection, ui_faded(UI_PLAIN, 0.5F)};
    for (int i = 0; i < (int)thing->path.points.count; i++) {
        UiPoint place;
        if (is_dragged && i > 0) {
            paint_line(&ink, thing_point(thing, i - 1), thing_point(thing, i));
        }
        if (!*thing->path.file && project(projection, thing_point(thing, i), &place)) {
            char number[16];
            snprintf(number, sizeof number, "%d", i + 1);
            ui_paint_disc(place, 5.5F, SHADOW);
            ui_paint_disc(place, 4, UI_PLAIN);
            ui_paint_caption((UiPoint){place.x + 8, place.y - 9}, UI_PLAIN, number);
            name_place("point", number, place);
        }
    }
}

static void paint_tip(GizmoMode mode, UiPoint from, UiPoint to, uint32_t color) {
    float length = (float)fmax(distance_in_picture(from, to), 1);
    UiPoint way = {(to.x - from.x) / length, (to.y - from.y) / length};
    if (mode == GIZMO_SCALE) {
        ui_paint_rect((UiRect){to.x - 5, to.y - 5, 10, 10}, color, 2);
    } else if (from.x == to.x && from.y == to.y) {
        ui_paint_disc(to, 7.5F, SHADOW);
        ui_paint_disc(to, 6, color);
    } else {
        const UiPoint corners[] = {
            {to.x + 8 * way.x, to.y + 8 * way.y},
            {to.x - 6 * way.x - 5.5F * way.y, to.y - 6 * way.y + 5.5F * way.x},
            {to.x - 6 * way.x + 5.5F * way.y, to.y - 6 * way.y - 5.5F * way.x}};
        ui_paint_polygon(corners, 3, color);
    }
}

static void show_gizmo(const Gizmo *gizmo, const Projection *projection, int lit) {
    static const char *const NAMES[HANDLE_COUNT] = {"x", "y", "z", "middle"};
    for (int handle = 0; handle < HANDLE_COUNT; handle++) {
        UiPoint points[MAX_HANDLE_POINTS];
        int count = gizmo_outline(gizmo, projection, handle, points);
        uint32_t color = handle == lit ? LIT : HANDLE_COLORS[handle];
        for (int i = 1; i < count; i++) {
            ui_paint_line(points[i - 1], points[i], SHADOW, 4.5F);
        }
        for (int i = 1; i < count; i++) {
            ui_paint_line(points[i - 1], points[i], color, 2.5F);
        }
        if (count > 0 && gizmo->mode != GIZMO_TURN) {
            paint_tip(gizmo->mode, points[0], points[count - 1], color);
        }
        if (count > 0) {
            name_place("handle", NAMES[handle], points[count > 2 ? count / 3 : count - 1]);
        }
    }
}

void show_handles(Playground *play, UiPoint pointer) {
    if (!play->has_view || play->tool > TOOL_SCALE) {
        return;
    }
    Projection projection = projection_of(&play->view, play->picture);
    Thing thing;
    ui_begin_picture(play->picture);
    show_markers(play, &projection, pointer);
    if (tools_selected_thing(play, &thing)) {
        Ink ink = {&projection, ui_faded(0xbdf0ff, 0.75F)};
        thing_trace(&thing, (TracePen){paint_line, &ink});
        show_route(play, &projection);
        if (thing.section.kind == SECTION_PATH) {
            show_path_points(&thing, &projection, play->drag.is_on);
        }
        Gizmo gizmo = thing_gizmo(&thing, (GizmoMode)play->tool, play->selected_point);
        UiPoint place;
        if (!gizmo.handles && project(&projection, gizmo.center, &place)) {
            ui_paint_caption(place, UI_PLAIN,
                             play->tool == TOOL_TURN ? "It has no way that it faces"
                                                     : "It has no size of its own");
        }
        show_gizmo(&gizmo, &projection,
                   play->drag.is_on ? play->drag.handle : gizmo_hit(&gizmo, &projection, pointer));
    }
    ui_end_picture();
}
