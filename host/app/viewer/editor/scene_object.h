// What has a place in the water: an obstacle, a goal, a home, a path, or where a species starts.
#ifndef SHOAL_APP_VIEWER_THING_H
#define SHOAL_APP_VIEWER_THING_H

#include "app/viewer/editor/gizmo.h"
#include "scene/keys.h"

// A copy, which borrows from its scene.
typedef struct {
    union {
        Section section;
        SceneSpecies species;
        SceneObstacle obstacle;
        SceneGoal goal;
        SceneHome home;
        ScenePath path;
    };
    Point baked_scale; // of an obstacle, as its mesh was baked
} Thing;

enum { WHOLE_THING = -1 }; // as against one of a path's points

// ---- thing.c ----

// As it is at a time. `section` has a center.
void thing_at(Thing *thing, const Scene *scene, const Section *section, double time);

// The obstacle's own, and for the rest the world's.
void thing_axes(const Thing *thing, Point axes[3]);

Point thing_point(const Thing *thing, int point);

// One with no handles, if the thing cannot be changed so.
Gizmo thing_gizmo(const Thing *thing, GizmoMode mode, int point);

// Changes one key, and returns it. What must stay in the scene's tank does.
const Key *thing_transform(Thing *thing, const Scene *scene, int point, GizmoDelta transform);

// To so many significant digits, as a person would type it.
double round_to_digits(double number, int digits);
double round_to_grain(double number, double grain);

// The nearest place that a section's center can have.
Point place_in_tank(const Scene *scene, Point point);

// ---- thing_shape.c ----

typedef struct {
    void (*line)(void *user, Point from, Point to);
    void *user;
} TracePen;

void thing_trace(const Thing *thing, TracePen pen);

// About all that is traced.
Bounds thing_bounds(const Thing *thing);

// How far along the line it meets an obstacle, or HUGE_VAL.
double obstacle_distance(const Thing *thing, Sightline line);

#endif
