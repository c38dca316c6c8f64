// Queries between one triangle and one point. A triangle may have no area.
#pragma once

#include "base/error.h"
#include "mesh/point.h"

#include <stdint.h>

typedef struct {
    float corners[3][3];
    int32_t turn; // its weight in winding numbers: 1 as listed, -1 reversed, or 0
} Triangle;

// A list that grows. `items` is for free().
typedef struct {
    Triangle *items;
    uint32_t count;
} Triangles;

bool triangles_add(Triangles *list, Point a, Point b, Point c, ShoalError *error);

// Not normalized: its length is twice the triangle's area.
Point triangle_normal(const Triangle *triangle);

Point triangle_nearest(const Triangle *triangle, Point point);

// Where the line along `axis` through `point` meets the triangle. Returns the sign of the normal
// along that axis, or 0 for a miss. A line through a shared edge meets exactly one of two triangles
// that face the same way.
int triangle_raycast(const Triangle *triangle, Point point, int axis, double *where);

// The triangle's solid angle as a fraction of the sphere, positive when seen from behind.
double triangle_winding(const Triangle *triangle, Point point);

#define FULL_SPHERE 12.566370614359172 // steradians
