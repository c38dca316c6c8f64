#include "mesh/read/polygon.h"

#include "mesh/point.h"

#include <string.h>

typedef struct {
    const TriangleMesh *mesh;
    const uint32_t *corners;
    uint32_t count;
    Point normal;
    uint64_t work; // corners looked at
} Polygon;

static Point corner_at(const Polygon *polygon, uint32_t i) {
    return point_from(polygon->mesh->vertices[polygon->corners[i % polygon->count]]);
}

// Positive where the way from a through b to c bends as the polygon does.
static double bend(const Polygon *polygon, Point a, Point b, Point c) {
    return point_dot(point_cross(point_sub(b, a), point_sub(c, b)), polygon->normal);
}

// Whether the triangle of corner `first` and the next two lies within the polygon.
static bool is_ear(Polygon *polygon, uint32_t first) {
    polygon->work++;
    Point a = corner_at(polygon, first);
    Point b = corner_at(polygon, first + 1);
    Point c = corner_at(polygon, first + 2);
    if (bend(polygon, a, b, c) <= 0) {
        return point_gap_squared(a, b) == 0 || point_gap_squared(b, c) == 0 ||
               point_gap_squared(c, a) == 0;
    }
    for (uint32_t i = 3; i < polygon->count; i++, polygon->work++) {
        Point other = corner_at(polygon, first + i);
        // A polygon with a hole visits the two ends of its bridge twice.
        if (bend(polygon, c, a, other) >= 0 && bend(polygon, a, b, other) >= 0 &&
            bend(polygon, b, c, other) >= 0 && point_gap_squared(other, a) > 0 &&
            point_gap_squared(other, b) > 0 && point_gap_squared(other, c) > 0) {
            return false;
        }
    }
    return true;
}

uint64_t polygon_cut(TriangleMesh *mesh, uint32_t *corners, uint32_t count, uint64_t max_work) {
    Polygon polygon = {mesh, corners, count, {{0}}, 0};
    for (uint32_t i = 2; count > 3 && i < count; i++) {
        Point first = corner_at(&polygon, 0);
        polygon.normal =
            point_add(polygon.normal, point_cross(point_sub(corner_at(&polygon, i - 1), first),
                                                  point_sub(corner_at(&polygon, i), first)));
    }
    // After a whole round with no ear the polygon is not simple, and any corner will do.
    uint32_t misses = 0;
    bool concave = false;
    for (uint32_t first = 0; polygon.count > 2 && polygon.work <= max_work;) {
        if (polygon.count > 3 && misses < polygon.count && !is_ear(&polygon, first)) {
            first = (first + 1) % polygon.count;
            misses++;
            concave = true;
            continue;
        }
        misses = misses < polygon.count ? 0 : misses;
        for (uint32_t i = 0; i < 3; i++) {
            mesh->triangles[mesh->triangle_count][i] = corners[(first + i) % polygon.count];
        }
        mesh->triangle_count++;
        uint32_t tip = (first + 1) % polygon.count--;
        memmove(corners + tip, corners + tip + 1, (polygon.count - tip) * sizeof *corners);
        // Moving on keeps a convex polygon's triangles fat. In a winding one the only ears may be
        // those next to the last, a whole round away.
        first = (concave ? tip + polygon.count - 2 : tip) % polygon.count;
    }
    return polygon.work;
}
