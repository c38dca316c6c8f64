// Adding, copying, renaming and deleting what a scene holds.
#include "app/viewer/playground.h"

#include "base/text.h"

#include <string.h>

static const double BESIDE = 1.1;       // school radii from its middle, where a thing is put
static const double GOLDEN_ANGLE = 2.4; // radians, so that things added in turn stand apart
static const double LEAST_LENGTHS = 8;  // of the shortest fish, for the radius of a site

enum { FRAMES_TO_SHOW = 3 }; // a notice

static Site site_for(Playground *play) {
    const Scene *scene = play_scene(play);
    Site site = {play_draft(play, COMMIT_FINAL, "an addition"), scene, play->session.source,
                 .radius = LEAST_LENGTHS * scene_shortest_length(scene)};
    if (!play->has_view) {
        return site;
    }
    // In the middle of the picture, at the school's depth.
    Projection projection = projection_of(&play->view, play->picture);
    double depth = play->rig.range > 0 ? play->rig.range : (double)play->view.focus_distance;
    Point middle = point_along(projection.eye, projection.forward, depth);
    double in_view = meters_per_point(&projection, middle) *
                     (double)fminf(play->picture.width, play->picture.height) / 2;
    site.radius = fmax(site.radius, 0.6 * in_view);
    double angle = GOLDEN_ANGLE * (scene->obstacle_count + scene->goal_count + scene->home_count);
    site.place =
        point_along(point_along(middle, projection.right, BESIDE * site.radius * cos(angle)),
                    projection.up, -BESIDE * site.radius * sin(angle) / 2);
    return site;
}

// A new kind of thing may need new shaders, which a software driver compiles for seconds.
static void announce(Playground *play, const Site *site) {
    play_draft(play, COMMIT_FINAL, "adding %s", site->name);
    play_notify(play, "Adding %s…", site->name);
    play->edit.waits = FRAMES_TO_SHOW;
}

static void select_added(Playground *play, const Site *site) {
    memcpy(play->edit.selects, site->name, NAME_SIZE);
    announce(play, site);
    play->tool = play->tool > TOOL_SCALE ? TOOL_MOVE : play->tool;
}

// Or else the camera would leave with the school, and the new thing behind.
static void hold_camera(Playground *play, const Site *site) {
    if (play->has_view) {
        rig_hold(&play->rig, &play->view, site->place);
    }
}

void play_add(Playground *play, Addition addition) {
    Site site = site_for(play);
    if (addition == ADD_PREDATOR) {
        add_predators(&site, play_school(play), 1);
    } else {
        add_section(&site, addition);
    }
    if (addition > ADD_PREDATOR && addition != ADD_SEABED) {
        hold_camera(play, &site);
    }
    select_added(play, &site);
}

void play_add_predators(Playground *play, const SceneSpecies *prey, uint32_t count) {
    Site site = site_for(play);
    add_predators(&site, prey, count);
    announce(play, &site);
}

void play_add_mesh(Playground *play, const char *path, MeshUse use, Point place) {
    Site site = site_for(play);
    site.place = place;
    ShoalError error;
    if (play_check(play, add_mesh(&site, path, use, play_school(play), &error), &error)) {
        select_added(play, &site);
        if (use == MESH_AS_OBSTACLE) {
            hold_camera(play, &site);
        }
    } else {
        document_free(&play->edit.draft);
        play->edit.exists = false;
    }
}

static const Section *selected_thing(const Playground *play) {
    const Section *section = play_selection(play);
    return section && SECTION_TYPES[section->kind].most > 1 ? section : NULL;
}

void play_duplicate(Playground *play) {
    const Section *section = selected_thing(play);
    if (section) {
        Site site = site_for(play);
        add_copy(&site, section);
        select_added(play, &site);
    }
}

static void set_points(Playground *play, const ScenePath *path, const Polyline *points) {
    const Key *key = section_key(&path->section, &path->points);
    char text[VALUE_TEXT_SIZE];
    value_format(key, points, play_scene(play), text, sizeof text);
    play_set(play, &path->section, key, text, COMMIT_FINAL);
}

void play_delete(Playground *play) {
    const Section *section = selected_thing(play);
    if (section && play->selected_point != WHOLE_THING) {
        Polyline line = ((const ScenePath *)section)->points;
        Point *point = &line.points[play->selected_point];
        memmove(point, point + 1, (--line.count - (uint32_t)play->selected_point) * sizeof *point);
        set_points(play, (const ScenePath *)section, &line);
        play->selected_point = WHOLE_THING;
    } else if (section && section->kind == SECTION_SPECIES &&
               play_scene(play)->species_count == 1) {
        play_notify(play,
                    "A scene needs a species. Add another first, or set this one's count to 0.");
    } else if (section) {
        document_remove(play_draft(play, COMMIT_FINAL, "deleting %s", section->name), section);
    }
}

void play_rename(Playground *play, const Section *section, char *name) {
    name = text_trim(name);
    ShoalError error;
    const Section *other = scene_find_section(play_scene(play), name, (Location){"", 0}, &error);
    bool ok = document_check_name(name, &error) &&
              (!other || other == section || FAIL(&error, "the name '%s' is taken", name));
    if (play_check(play, ok, &error)) {
        document_rename(play_draft(play, COMMIT_FINAL, "renaming %s", section->name), section,
                        name);
        // Unless the click that ended the typing has selected something else.
        if (section == play_selection(play) || !play_selection(play)) {
            snprintf(play->edit.selects, NAME_SIZE, "%s", name);
        }
    }
}

// Halfway to the next point, or past the end of an open path.
void play_add_point(Playground *play) {
    const ScenePath *path = (const ScenePath *)play_selection(play);
    Polyline line = path->points;
    if (line.count >= MAX_PATH_POINTS) {
        play_notify(play, "A path takes at most %d points", MAX_PATH_POINTS);
        return;
    }
    uint32_t after =
        play->selected_point == WHOLE_THING ? line.count - 1 : (uint32_t)play->selected_point;
    Point *point = &line.points[after];
    bool extends = after + 1 == line.count && !path->closed;
    Point added = extends ? point_mix(point[-1], *point, 1.5)
                          : point_mix(*point, line.points[(after + 1) % line.count], 0.5);
    for (int axis = 0; axis < 3; axis++) {
        added.at[axis] = round_to_digits(added.at[axis], 6);
    }
    memmove(point + 2, point + 1, (line.count++ - after - 1) * sizeof *point);
    point[1] = added;
    set_points(play, path, &line);
    play->selected_point = (int)after + 1;
    play->tool = TOOL_MOVE;
}
