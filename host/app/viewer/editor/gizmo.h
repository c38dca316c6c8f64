// The handles that move, turn and scale an object: where they are, and what a drag of one does.
#pragma once

#include "app/viewer/player/projection.h"

typedef enum { GIZMO_MOVE, GIZMO_TURN, GIZMO_SCALE } GizmoMode;

// The first three handles are those of the axes.
enum { NO_HANDLE = -1, HANDLE_MIDDLE = 3, HANDLE_COUNT, MAX_HANDLE_POINTS = 49 };

typedef struct {
    GizmoMode mode;
    Point center, axes[3];
    unsigned handles; // a bit for each handle that it has
} Gizmo;

// What a drag has done so far. Only the members for its mode are used.
typedef struct {
    GizmoMode mode;
    Point shift;
    Point axis;
    double degrees;
    Point factors;
    double grain; // meters, to which lengths are rounded
} GizmoDelta;

// Gives a handle as a polyline in the picture, and returns its count of points. An arm that points
// at the eye has none, and the middle handle has one.
int gizmo_outline(const Gizmo *gizmo, const Projection *projection, int handle,
                  UiPoint points[MAX_HANDLE_POINTS]);

int gizmo_hit(const Gizmo *gizmo, const Projection *projection, UiPoint pointer);

// With `snaps`, the change is a round length, or a multiple of 15 degrees or of a tenth.
GizmoDelta gizmo_drag(const Gizmo *gizmo, const Projection *projection, int handle, UiPoint from,
                      UiPoint to, bool snaps);
