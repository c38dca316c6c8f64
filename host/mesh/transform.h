// Affine transforms.
#ifndef SHOAL_MESH_TRANSFORM_H
#define SHOAL_MESH_TRANSFORM_H

#include "mesh/point.h"

#include <stdbool.h>

typedef struct {
    Point axes[3];
    Point origin;
} Transform;

static inline Transform transform_scaling(double x, double y, double z) {
    return (Transform){.axes = {{{x, 0, 0}}, {{0, y, 0}}, {{0, 0, z}}}};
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

#endif
