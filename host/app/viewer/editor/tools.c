// What the pointer does in the picture.
#include "app/viewer/playground.h"

#include "sim/model/exact.h"
#include "sim/model/tank.h"

#include <string.h>

static const float LURE_WEIGHT = 3;
static const float SCARE_RADII = 0.7F;                // of the school
static const double MARKER_REACH = 12, DRAG_SLOP = 3; // points

static UiPoint in_points(const Input *input, const float pixels[2]) {
    return (UiPoint){pixels[0] / input->density, pixels[1] / input->density};
}

static void point_at_fish(Playground *play, bool is_held, UiPoint pointer) {
    Attractor attractor = {.species_low = UINT32_MAX, .species_high = UINT32_MAX};
    const View *view = &play->view;
    if (is_held) {
        Projection projection = projection_of(view, play->picture);
        double depth = (double)fmaxf(dot3(view->focus, view->forward), view->radius);
        Point at = point_along(projection.eye, projection.forward, depth);
        sightline_meets(sightline_through(&projection, pointer), at, projection.forward, &at);
        attractor.center = tank_position(play_world(play)->model.species[0].tank, at.at);
        attractor.kind = play->tool == TOOL_SCARE ? ATTRACTOR_SCARE : ATTRACTOR_GOAL;
        attractor.weight = play->tool == TOOL_SCARE ? 1 : LURE_WEIGHT;
        attractor.radius = SCARE_RADII * view->radius;
    }
    ShoalError error;
    if (!world_point(play_world(play), attractor, &error)) {
        play_check(play, false, &error);
    }
}

// Each preview replaces the scene that a drag's copies borrow from.
static void borrow_anew(Thing *thing, const Section *section) {
    thing->section = *section;
    if (section->kind == SECTION_OBSTACLE) {
        thing->obstacle.baked_sdf = ((const SceneObstacle *)section)->baked_sdf;
    }
}

bool tools_selected_thing(const Playground *play, Thing *thing) {
    const Section *section = play_selection(play);
    if (!section || !section_center(section)) {
        return false;
    }
    if (play->drag.is_on && play->drag.has_moved) {
        *thing = play->drag.now;
        borrow_anew(thing, section);
    } else {
        thing_at(thing, play_scene(play), section, session_time(&play->session));
    }
    return true;
}

bool tools_marker(const Playground *play, const Section *section, UiPoint *place) {
    if (section->kind < SECTION_GOAL || section->kind > SECTION_PATH) {
        return false;
    }
    Thing thing;
    Projection projection = projection_of(&play->view, play->picture);
    thing_at(&thing, play_scene(play), section, session_time(&play->session));
    return project(&projection,
                   thing_point(&thing, section->kind == SECTION_PATH ? 0 : WHOLE_THING), place);
}

static const Section *marker_at(const Playground *play, UiPoint pointer) {
    const Section *nearest = NULL;
    const Section *section = NULL;
    double least = MARKER_REACH;
    for (uint32_t i = 0; (section = scene_section(play_scene(play), i)); i++) {
        UiPoint place;
        if (tools_marker(play, section, &place) && distance_in_picture(place, pointer) < least) {
            least = distance_in_picture(place, pointer);
            nearest = section;
        }
    }
    return nearest;
}

static int path_point_at(const Thing *thing, const Projection *projection, UiPoint pointer) {
    bool has_points = thing->section.kind == SECTION_PATH && !*thing->path.file;
    for (int i = 0; has_points && i < (int)thing->path.points.count; i++) {
        UiPoint place;
        if (project(projection, thing_point(thing, i), &place) &&
            distance_in_picture(place, pointer) < MARKER_REACH / 1.5) {
            return i;
        }
    }
    return WHOLE_THING;
}

// The handle of the selection, or of what a mark there selects.
static int take_handle(Playground *play, const Projection *projection, UiPoint pointer) {
    Drag *drag = &play->drag;
    GizmoMode mode = (GizmoMode)play->tool;
    if (tools_selected_thing(play, &drag->start)) {
        int point =
            mode == GIZMO_MOVE ? path_point_at(&drag->start, projection, pointer) : WHOLE_THING;
        play->selected_point = point != WHOLE_THING ? point : play->selected_point;
        drag->gizmo = thing_gizmo(&drag->start, mode, play->selected_point);
        int handle = gizmo_hit(&drag->gizmo, projection, pointer);
        if (handle != NO_HANDLE) {
            return handle;
        }
    }
    const Section *marked = marker_at(play, pointer);
    if (!marked) {
        return NO_HANDLE;
    }
    play_select(play, marked->name);
    play->ignores_button = true;
    tools_selected_thing(play, &drag->start);
    drag->gizmo = thing_gizmo(&drag->start, mode, WHOLE_THING);
    return mode == GIZMO_MOVE ? HANDLE_MIDDLE : NO_HANDLE;
}

static void begin_drag(Playground *play, UiPoint pointer) {
    Projection projection = projection_of(&play->view, play->picture);
    Drag *drag = &play->drag;
    drag->handle = take_handle(play, &projection, pointer);
    drag->is_on = drag->handle != NO_HANDLE;
    drag->has_moved = false;
    drag->from = pointer;
    play->ignores_button |= drag->is_on;
}

// A camera that followed the school would follow a goal that the school follows, without end.
static void go_on_dragging(Playground *play, const Input *input, UiPoint pointer) {
    Drag *drag = &play->drag;
    const Section *section = play_selection(play);
    if (!drag->has_moved && distance_in_picture(drag->from, pointer) > DRAG_SLOP) {
        drag->has_moved = true;
        drag->projection = projection_of(&play->view, play->picture);
        rig_hold(&play->rig, &play->view, drag->gizmo.center);
    }
    if (drag->has_moved && section) {
        borrow_anew(&drag->start, section);
        drag->now = drag->start;
        GizmoDelta transform = gizmo_drag(&drag->gizmo, &drag->projection, drag->handle, drag->from,
                                          pointer, input->snaps);
        const Key *key =
            thing_transform(&drag->now, play_scene(play), play->selected_point, transform);
        char value[VALUE_TEXT_SIZE];
        value_format(key, (const char *)&drag->now + key->offset, play_scene(play), value,
                     sizeof value);
        play_set(play, section, key, value, input->held ? COMMIT_PREVIEW : COMMIT_FINAL);
    }
    drag->is_on = input->held && section;
}

bool tools_cancel(Playground *play) {
    bool was_on = play->drag.is_on;
    ShoalError error;
    play->drag.is_on = false;
    if (was_on) {
        play_check(play, session_cancel(&play->session, &error), &error);
    }
    return was_on;
}

static const Section *obstacle_at(const Playground *play, UiPoint pointer) {
    const Scene *scene = play_scene(play);
    Projection projection = projection_of(&play->view, play->picture);
    const Section *nearest = NULL;
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < scene->obstacle_count; i++) {
        Thing thing;
        thing_at(&thing, scene, &scene->obstacles[i].section, session_time(&play->session));
        double distance = obstacle_distance(&thing, sightline_through(&projection, pointer));
        nearest = distance < least ? &scene->obstacles[i].section : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

// The ground lies behind half of all fish, so it gives way to them.
static void click(Playground *play, UiPoint pointer) {
    const Section *obstacle =
        play->has_view && !play->hides_panel ? obstacle_at(play, pointer) : NULL;
    if (obstacle && ((const SceneObstacle *)obstacle)->shape != SHAPE_HEIGHTMAP) {
        play_select(play, obstacle->name);
        return;
    }
    snprintf(play->ground, sizeof play->ground, "%s", obstacle ? obstacle->name : "");
    UiRect picture = play->picture;
    renderer_pick(handle_renderer(play->session.world),
                  (const float[]){2 * (pointer.x - picture.x) / picture.width - 1,
                                  1 - 2 * (pointer.y - picture.y) / picture.height});
}

static void take_hit(Playground *play, Hit hit) {
    int species = hit.found ? world_species_of(play_world(play), hit.id) : -1;
    if (species >= 0) {
        memcpy(play->school, play_scene(play)->species[species].section.name, NAME_SIZE);
        play_inspect(play, hit.id);
        play->rig = rig_following();
    } else {
        play_let_go(play);
    }
    play_select(play, species >= 0 ? "" : play->ground);
}

void tools_use(Playground *play, Input *input) {
    UiPoint pointer = in_points(input, input->pointer);
    bool has_gizmo = play->tool <= TOOL_SCALE;
    point_at_fish(play, !has_gizmo && input->held && play->has_view, pointer);
    Hit hit;
    if (renderer_collect_hit(handle_renderer(play->session.world), &hit) && !play->drag.is_on) {
        take_hit(play, hit);
    }
    if (has_gizmo && input->went_down && play->has_view && !play->hides_panel &&
        !play->drag.is_on) {
        begin_drag(play, in_points(input, input->down_at));
    }
    if (play->drag.is_on) {
        go_on_dragging(play, input, pointer);
    }
    if (!has_gizmo || play->ignores_button) {
        input->orbit[0] = input->orbit[1] = 0;
    } else if (input->clicked) {
        click(play, pointer);
    }
    play->ignores_button &= input->held;
}
