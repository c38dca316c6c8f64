// The handles by which a thing is moved, turned and scaled: where they are, and what a drag means.
#ifndef SHOAL_APP_VIEWER_GIZMO_H
#define SHOAL_APP_VIEWER_GIZMO_H

#include "app/viewer/player/projection.h"

typedef enum { GIZMO_MOVE, GIZMO_TURN, GIZMO_SCALE } GizmoMode;

// The first three handles are those of the axes.
enum { NO_HANDLE = -1, HANDLE_MIDDLE = 3, HANDLE_COUNT, MAX_HANDLE_POINTS = 49 };

typedef struct {
    GizmoMode mode;
    Point center, axes[3];
    unsigned handles; // a bit for each that it has
} Gizmo;

// Of one drag so far. Only the part for its mode counts.
typedef struct {
    GizmoMode mode;
    Point shift;
    Point axis;
    double degrees;
    Point factors;
    double grain; // meters, to which lengths are rounded
} GizmoDelta;

// A handle as a line through points of the picture, and how many those are. One that points at the
// eye has none, the middle has one, and the others end where they are held.
int gizmo_outline(const Gizmo *gizmo, const Projection *projection, int handle,
                  UiPoint points[MAX_HANDLE_POINTS]);

int gizmo_hit(const Gizmo *gizmo, const Projection *projection, UiPoint pointer);

// With `snaps`, it goes by round lengths, 15 degrees or tenths.
GizmoDelta gizmo_drag(const Gizmo *gizmo, const Projection *projection, int handle, UiPoint from,
                      UiPoint to, bool snaps);

#endif
