// A section that has a place in the water: an obstacle, a goal, a home, a path, or a species'
// start.
#pragma once

#include "app/viewer/editor/gizmo.h"
#include "scene/keys.h"

// A copy of the section, which points into its Scene.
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
} SceneObject;

enum { WHOLE_OBJECT = -1 }; // in place of the index of a path's point

// Copies a section that has a center, with the values that it has at a time.
void object_at(SceneObject *object, const Scene *scene, const Section *section, double time);

// An obstacle's own axes, or for any other object the world's.
void object_axes(const SceneObject *object, Point axes[3]);

Point object_point(const SceneObject *object, int point);

// The gizmo has no handles if the object cannot be changed in that mode.
Gizmo object_gizmo(const SceneObject *object, GizmoMode mode, int point);

// Changes one key, and returns it. An object that must lie in the tank stays there.
const Key *object_transform(SceneObject *object, const Scene *scene, int point, GizmoDelta delta);

// Both give a number as a person would type it. The first keeps so many significant digits.
double round_to_digits(double number, int digits);
double round_to_grain(double number, double grain);

// The nearest place to `point` that is allowed for a section's center.
Point place_in_tank(const Scene *scene, Point point);

typedef struct {
    void (*line)(void *user, Point from, Point to);
    void *user;
} LineVisitor;

// The lines of an object's outline, and their bounding box.
void object_trace(const SceneObject *object, LineVisitor visitor);
Bounds object_bounds(const SceneObject *object);

// How far along the ray it hits an obstacle, or HUGE_VAL.
double obstacle_distance(const SceneObject *object, Ray ray);
