// Affine transforms.
#pragma once

#include "mesh/point.h"

#include <stdbool.h>

typedef struct {
    Point axes[3];
    Point origin;
} Transform;

static inline Transform transform_scaling(double x, double y, double z) {
    return (Transform){.axes = {{{x, 0, 0}}, {{0, y, 0}}, {{0, 0, z}}}};
}

// From a 4 by 4 matrix, column by column.
static inline Transform transform_of_matrix(const double m[16]) {
    return (Transform){{{{m[0], m[1], m[2]}}, {{m[4], m[5], m[6]}}, {{m[8], m[9], m[10]}}},
                       {{m[12], m[13], m[14]}}};
}

// From a quaternion with w last, whose squared length is `square`.
static inline Transform transform_rotation(const double q[4], double square) {
    double twice = square > 0 ? 2 / square : 0;
    Transform transform = {0};
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        transform.axes[i].at[i] = 1 - twice * (q[j] * q[j] + q[k] * q[k]);
        transform.axes[i].at[j] = twice * (q[i] * q[j] + q[k] * q[3]);
        transform.axes[i].at[k] = twice * (q[i] * q[k] - q[j] * q[3]);
    }
    return transform;
}

static inline Point transform_vector(const Transform *transform, Point vector) {
    return point_add(point_add(point_scale(transform->axes[0], vector.at[0]),
                               point_scale(transform->axes[1], vector.at[1])),
                     point_scale(transform->axes[2], vector.at[2]));
}

static inline Point transform_point(const Transform *transform, Point point) {
    return point_add(transform->origin, transform_vector(transform, point));
}

static inline Transform transform_compose(const Transform *outer, const Transform *inner) {
    return (Transform){{transform_vector(outer, inner->axes[0]),
                        transform_vector(outer, inner->axes[1]),
                        transform_vector(outer, inner->axes[2])},
                       transform_point(outer, inner->origin)};
}

static inline bool transform_mirrors(const Transform *transform) {
    return point_dot(transform->axes[0], point_cross(transform->axes[1], transform->axes[2])) < 0;
}
