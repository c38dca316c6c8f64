// One triangle seen from one point. A triangle may have no area.
#ifndef SHOAL_MESH_BAKE_TRIANGLE_H
#define SHOAL_MESH_BAKE_TRIANGLE_H

#include "base/error.h"
#include "mesh/point.h"

#include <stdint.h>

typedef struct {
    float corners[3][3];
    int32_t turn; // its part in winding numbers: 1 as listed, -1 reversed, 0 none
} Triangle;

// A list that grows. `items` is for free().
typedef struct {
    Triangle *items;
    uint32_t count;
} Triangles;

bool triangles_add(Triangles *list, Point a, Point b, Point c, ShoalError *error);

// Twice as long as the triangle's area.
Point triangle_normal(const Triangle *triangle);

Point triangle_nearest(const Triangle *triangle, Point point);

// Where the line along `axis` through `point` meets the triangle. Returns the sign of the normal
// along that axis, or 0 for a miss. A line through a shared edge meets exactly one of two triangles
// that face the same way.
int triangle_raycast(const Triangle *triangle, Point point, int axis, double *where);

// The share of all directions that the triangle covers, positive from behind.
double triangle_winding(const Triangle *triangle, Point point);

#define FULL_SPHERE 12.566370614359172 // steradians

#endif
