#include "mesh/bake/triangle.h"

bool triangles_add(Triangles *list, Point a, Point b, Point c, ShoalError *error) {
    Triangle *items = grow_array(list->items, list->count, sizeof *items, error);
    if (!items) {
        return false;
    }
    list->items = items;
    Triangle *triangle = &list->items[list->count++];
    point_store(triangle->corners[0], a);
    point_store(triangle->corners[1], b);
    point_store(triangle->corners[2], c);
    triangle->turn = 1;
    return true;
}

Point triangle_normal(const Triangle *triangle) {
    Point a = point_from(triangle->corners[0]);
    return point_cross(point_sub(point_from(triangle->corners[1]), a),
                       point_sub(point_from(triangle->corners[2]), a));
}

Point triangle_nearest(const Triangle *triangle, Point point) {
    Point normal = triangle_normal(triangle);
    Point nearest = point;
    double least = HUGE_VAL;
    for (int i = 0; i < 3; i++) {
        Point start = point_from(triangle->corners[i]);
        Point edge = point_sub(point_from(triangle->corners[i == 2 ? 0 : i + 1]), start);
        Point offset = point_sub(point, start);
        // Only an edge that has the point on its outer side can be nearest. If the triangle has no
        // area, every edge is tried.
        if (point_dot(point_cross(edge, offset), normal) > 0) {
            continue;
        }
        double along = point_dot(offset, edge);
        double share = along > 0 ? lesser(along / point_dot(edge, edge), 1) : 0;
        Point foot = point_add(start, point_scale(edge, share));
        double gap = point_gap_squared(foot, point);
        if (gap < least) {
            least = gap;
            nearest = foot;
        }
    }
    if (least < HUGE_VAL) {
        return nearest;
    }
    double height = point_dot(point_sub(point, point_from(triangle->corners[0])), normal);
    return point_sub(point, point_scale(normal, height / point_dot(normal, normal)));
}

int triangle_raycast(const Triangle *triangle, Point point, int axis, double *where) {
    int u = (axis + 1) % 3;
    int v = (axis + 2) % 3;
    int facing = 0;
    double total = 0;
    double moment = 0;
    for (int i = 0; i < 3; i++) {
        Point a = point_sub(point_from(triangle->corners[(i + 1) % 3]), point);
        Point b = point_sub(point_from(triangle->corners[(i + 2) % 3]), point);
        // Swapping a and b negates this and the tie-breaks exactly, so no line slips between two
        // triangles.
        double area = a.at[u] * b.at[v] - a.at[v] * b.at[u];
        int side = COMPARE(area, 0);
        side = side ? side : COMPARE(a.at[v] - b.at[v], 0);
        side = side ? side : COMPARE(b.at[u] - a.at[u], 0);
        if (!side || side == -facing) {
            return 0;
        }
        facing = side;
        total += area;
        moment += area * (double)triangle->corners[i][axis];
    }
    if (total == 0) {
        return 0;
    }
    *where = moment / total;
    return facing;
}

// atan2 to within 1e-8.
static double angle_of(double y, double x) {
    static const double series[] = {1.0 / 17, -1.0 / 15, 1.0 / 13, -1.0 / 11, 1.0 / 9,
                                    -1.0 / 7, 1.0 / 5,   -1.0 / 3, 1};
    const double eighth_turn = FULL_SPHERE / 16;
    double small = lesser(fabs(x), fabs(y));
    double large = greater(fabs(x), fabs(y));
    if (large == 0) {
        return 0;
    }
    // Past tan(pi/8) the series is slow, so the angle is measured from the diagonal.
    bool diagonal = small > 0.4142 * large;
    double slope = diagonal ? (small - large) / (small + large) : small / large;
    double sum = 0;
    for (size_t i = 0; i < COUNT_OF(series); i++) {
        sum = sum * (slope * slope) + series[i];
    }
    double angle = sum * slope + (diagonal ? eighth_turn : 0);
    angle = fabs(y) > fabs(x) ? 2 * eighth_turn - angle : angle;
    angle = x < 0 ? 4 * eighth_turn - angle : angle;
    return y < 0 ? -angle : angle;
}

// Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle", 1983.
double triangle_winding(const Triangle *triangle, Point point) {
    Point a = point_sub(point_from(triangle->corners[0]), point);
    Point b = point_sub(point_from(triangle->corners[1]), point);
    Point c = point_sub(point_from(triangle->corners[2]), point);
    double to_a = point_length(a);
    double to_b = point_length(b);
    double to_c = point_length(c);
    double spread = to_a * to_b * to_c + point_dot(a, b) * to_c + point_dot(b, c) * to_a +
                    point_dot(c, a) * to_b;
    return angle_of(point_dot(a, point_cross(b, c)), spread) * (2 / FULL_SPHERE);
}
