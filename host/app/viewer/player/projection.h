// Converts between places in the world and places in the picture.
#pragma once

#include "app/viewer/ui/ui.h"
#include "mesh/point.h"

#include "glsl/render/layout.h"

typedef struct {
    Point eye, right, up, forward;
    double half_width, half_height; // slopes, or in a flat view, meters
    double near;
    bool is_flat;
    UiRect picture;
} Projection;

typedef struct {
    Point origin, direction; // ray_through gives a unit direction
} Ray;

Projection projection_of(const View *view, UiRect picture);

// Returns false for a point behind the camera.
bool project(const Projection *projection, Point point, UiPoint *place);

// The part of a line that is ahead of the camera, if any.
bool project_line(const Projection *projection, Point from, Point to, UiPoint places[2]);

Ray ray_through(const Projection *projection, UiPoint place);

// Returns false, and leaves `point` alone, if the ray is parallel to the plane.
bool ray_meets_plane(Ray ray, Point on_plane, Point normal, Point *point);

// The length that one point of the picture covers at the depth of `point`.
double meters_per_point(const Projection *projection, Point point);

double distance_to_line(UiPoint place, UiPoint from, UiPoint to);

static inline double distance_in_picture(UiPoint a, UiPoint b) {
    return hypot((double)(a.x - b.x), (double)(a.y - b.y));
}

static inline Point point_of(const double at[3]) {
    return (Point){{at[0], at[1], at[2]}};
}

static inline Point point_of_float3(float3 v) {
    return (Point){{(double)v.x, (double)v.y, (double)v.z}};
}

static inline Point point_along(Point from, Point direction, double distance) {
    return point_add(from, point_scale(direction, distance));
}

// A right-handed rotation about a unit axis, by Rodrigues's formula.
Point point_turned(Point point, Point axis, double degrees);
