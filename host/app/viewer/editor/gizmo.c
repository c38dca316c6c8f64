#include "app/viewer/editor/gizmo.h"

#include "sim/model/exact.h"

// In the picture's points.
static const double ARM = 78, RING = 66, MIDDLE = 11, REACH = 8;
static const double SHORTEST_ARM = 16;
static const double DOUBLING = 90; // a drag of the middle handle that doubles the size

static const double EDGE_ON = 0.2; // the cosine below which a ring is dragged as a line
static const double MIN_FACTOR = 0.02;

// A ring that faces the eye is drawn whole. Any other leaves out its far half.
static int ring_outline(const Gizmo *gizmo, const Projection *projection, int axis, UiPoint center,
                        UiPoint points[MAX_HANDLE_POINTS]) {
    Point normal = gizmo->axes[axis];
    Point back = point_scale(ray_through(projection, center).direction, -1);
    double facing = point_dot(back, normal);
    bool is_whole = fabs(facing) > 0.9;
    Point nearest = is_whole ? gizmo->axes[(axis + 1) % 3] : point_along(back, normal, -facing);
    nearest = point_scale(nearest, RING * meters_per_point(projection, gizmo->center) /
                                       point_length(nearest));
    for (int i = 0; i < MAX_HANDLE_POINTS; i++) {
        double degrees = (is_whole ? 360 : 200) * ((double)i / (MAX_HANDLE_POINTS - 1) - 0.5);
        project(projection, point_add(gizmo->center, point_turned(nearest, normal, degrees)),
                &points[i]);
    }
    return MAX_HANDLE_POINTS;
}

int gizmo_outline(const Gizmo *gizmo, const Projection *projection, int handle,
                  UiPoint points[MAX_HANDLE_POINTS]) {
    if (!(gizmo->handles >> handle & 1) || !project(projection, gizmo->center, &points[0])) {
        return 0;
    }
    if (handle == HANDLE_MIDDLE) {
        return 1;
    }
    if (gizmo->mode == GIZMO_TURN) {
        return ring_outline(gizmo, projection, handle, points[0], points);
    }
    double length = ARM * meters_per_point(projection, gizmo->center);
    project(projection, point_along(gizmo->center, gizmo->axes[handle], length), &points[1]);
    return distance_in_picture(points[0], points[1]) >= SHORTEST_ARM ? 2 : 0;
}

int gizmo_hit(const Gizmo *gizmo, const Projection *projection, UiPoint pointer) {
    UiPoint points[MAX_HANDLE_POINTS];
    if (gizmo_outline(gizmo, projection, HANDLE_MIDDLE, points) &&
        distance_in_picture(pointer, points[0]) <= MIDDLE) {
        return HANDLE_MIDDLE;
    }
    int hit = NO_HANDLE;
    double least = REACH;
    for (int handle = 0; handle < HANDLE_MIDDLE; handle++) {
        int count = gizmo_outline(gizmo, projection, handle, points);
        for (int i = 1; i < count; i++) {
            double distance = distance_to_line(pointer, points[i - 1], points[i]);
            hit = distance < least ? handle : hit;
            least = fmin(least, distance);
        }
    }
    return hit;
}

// From the center to the point under the pointer, in a plane through the center.
static Point offset_in_plane(const Gizmo *gizmo, const Projection *projection, Point normal,
                             UiPoint pointer) {
    Point point = gizmo->center;
    ray_meets_plane(ray_through(projection, pointer), gizmo->center, normal, &point);
    return point_sub(point, gizmo->center);
}

static Point travel_in_plane(const Gizmo *gizmo, const Projection *projection, Point normal,
                             UiPoint from, UiPoint to) {
    return point_sub(offset_in_plane(gizmo, projection, normal, to),
                     offset_in_plane(gizmo, projection, normal, from));
}

// Measured in the plane through the axis that most nearly faces the eye.
static double travel_along(const Gizmo *gizmo, const Projection *projection, Point sight,
                           Point axis, UiPoint from, UiPoint to) {
    Point normal = point_along(sight, axis, -point_dot(sight, axis));
    return point_dot(travel_in_plane(gizmo, projection, normal, from, to), axis);
}

static double turn_about(const Gizmo *gizmo, const Projection *projection, Point sight, Point axis,
                         UiPoint from, UiPoint to) {
    if (fabs(point_dot(sight, axis)) < EDGE_ON) {
        Point travel = travel_in_plane(gizmo, projection, sight, from, to);
        return point_dot(travel, point_cross(sight, axis)) /
               (RING * meters_per_point(projection, gizmo->center) * RADIANS_PER_DEGREE);
    }
    Point a = offset_in_plane(gizmo, projection, axis, from);
    Point b = offset_in_plane(gizmo, projection, axis, to);
    return atan2(point_dot(point_cross(a, b), axis), point_dot(a, b)) / RADIANS_PER_DEGREE;
}

GizmoDelta gizmo_drag(const Gizmo *gizmo, const Projection *projection, int handle, UiPoint from,
                      UiPoint to, bool snaps) {
    ASSERT(handle >= 0 && handle < HANDLE_COUNT);
    double unit = meters_per_point(projection, gizmo->center);
    UiPoint center;
    project(projection, gizmo->center, &center);
    Point sight = ray_through(projection, center).direction;
    bool is_middle = handle == HANDLE_MIDDLE;
    Point axis = is_middle ? sight : gizmo->axes[handle];
    GizmoDelta delta = {gizmo->mode, .axis = axis, .factors = {{1, 1, 1}},
                        .grain = pow(10, floor(log10(unit * (snaps ? 100 : 2))))};
    double along = is_middle ? 0 : travel_along(gizmo, projection, sight, axis, from, to);
    if (gizmo->mode == GIZMO_MOVE) {
        delta.shift = is_middle ? travel_in_plane(gizmo, projection, projection->forward, from, to)
                                : point_scale(axis, along);
    } else if (gizmo->mode == GIZMO_TURN) {
        double step = snaps ? 15 : 0.5;
        delta.degrees = step * round(turn_about(gizmo, projection, sight, axis, from, to) / step);
    } else {
        double factor = is_middle ? exp2((double)(to.x - from.x + from.y - to.y) / DOUBLING)
                                  : 1 + along / (ARM * unit);
        factor = snaps ? fmax(round(10 * factor), 1) / 10 : fmax(factor, MIN_FACTOR);
        for (int i = 0; i < 3; i++) {
            delta.factors.at[i] = is_middle || i == handle ? factor : 1;
        }
    }
    return delta;
}
