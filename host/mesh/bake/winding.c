// The surface less its lids is closed, so its winding number is a count of crossings. Only the
// lids need solid angles, and they have few triangles however many the surface has.
#include "mesh/bake/winding.h"

#include "mesh/bake/raycast.h"

#include <stdlib.h>
#include <string.h>

#define FAR_RADII 2.0 // from this far, a node's triangles count as one small flat piece

typedef struct {
    Point center;
    Point facing; // the sum of normals, each as long as its triangle's area
    double area;
    double far_squared;
} Dipole;

typedef struct {
    const Bvh *surface, *lids;
    const Dipole *dipoles; // by node of `lids`
} Winder;

static void absorb(Dipole *whole, Dipole part) {
    whole->area += part.area;
    whole->facing = point_add(whole->facing, part.facing);
    if (whole->area > 0) {
        whole->center = point_mix(whole->center, part.center, part.area / whole->area);
    }
}

static Dipole summarize(const Bvh *lids, const BvhNode *node, const Dipole *dipoles) {
    Dipole dipole = {.center = point_from(node->low)};
    for (uint32_t i = 0; i < node->count; i++) {
        const Triangle *triangle = &lids->triangles.items[node->first + i];
        Point facing = point_scale(triangle_normal(triangle), 0.5);
        Point base =
            point_mix(point_from(triangle->corners[0]), point_from(triangle->corners[1]), 0.5);
        Point center = point_mix(base, point_from(triangle->corners[2]), 1.0 / 3);
        absorb(&dipole, (Dipole){center, facing, point_length(facing), 0});
    }
    if (!node->count) {
        absorb(&dipole, dipoles[node->first]);
        absorb(&dipole, dipoles[node->first + 1]);
    }
    for (int axis = 0; axis < 3; axis++) {
        double reach = FAR_RADII * greater(dipole.center.at[axis] - (double)node->low[axis],
                                           (double)node->high[axis] - dipole.center.at[axis]);
        dipole.far_squared += reach * reach;
    }
    return dipole;
}

static double lid_winding(const Winder *winder, Point point) {
    uint32_t stack[BVH_STACK];
    stack[0] = 0;
    double near = 0;
    double far = 0;
    for (int depth = 1; depth > 0;) {
        uint32_t index = stack[--depth];
        const Dipole *dipole = &winder->dipoles[index];
        Point offset = point_sub(dipole->center, point);
        double gap_squared = point_dot(offset, offset);
        if (gap_squared > dipole->far_squared) {
            far += point_dot(offset, dipole->facing) / (gap_squared * sqrt(gap_squared));
            continue;
        }
        const BvhNode *node = &winder->lids->nodes[index];
        for (uint32_t i = 0; i < node->count; i++) {
            near += triangle_winding(&winder->lids->triangles.items[node->first + i], point);
        }
        if (!node->count) {
            stack[depth++] = node->first + 1;
            stack[depth++] = node->first;
        }
    }
    return near + far / FULL_SPHERE;
}

static void count_crossings(const Line *line, const Bvh *bvh, int sign, int32_t *rises) {
    RayHit hit;
    for (raycast_start(&hit, bvh, line); raycast_next(&hit);) {
        rises[hit.before + 1] += sign * hit.entering;
    }
}

static void wind_line(const Line *line, const void *context) {
    const Winder *winder = context;
    int32_t *rises = memset(line->scratch, 0, line->count * sizeof *rises);
    count_crossings(line, winder->surface, 1, rises);
    count_crossings(line, winder->lids, -1, rises);
    int32_t whole = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        whole += rises[i];
        if (line->lattice->marks[line_sample(line, i)] & MARK_INSIDE) {
            continue;
        }
        double winding = whole + lid_winding(winder, raycast_aside(line_point(line, i)));
        line->lattice->values[line_sample(line, i)] = storable(fabs(winding));
    }
}

bool winding_measure(Lattice *lattice, const Bvh *surface, const Bvh *lids, ShoalError *error) {
    Dipole *dipoles = allocate(lids->node_count, sizeof *dipoles, error);
    if (!dipoles) {
        return false;
    }
    for (uint32_t i = lids->node_count; i-- > 0;) {
        dipoles[i] = summarize(lids, &lids->nodes[i], dipoles);
    }
    Winder winder = {surface, lids, dipoles};
    bool ok = lattice_sweep(lattice, 0, (Sweep){wind_line, &winder, sizeof(int32_t), 0.3}, error);
    free(dipoles);
    return ok;
}
