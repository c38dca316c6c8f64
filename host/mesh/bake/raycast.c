#include "mesh/bake/raycast.h"

void raycast_start(RayHit *hit, const Bvh *bvh, const Line *line) {
    hit->line = line;
    bvh_walk(
        &hit->walk, bvh,
        (Bounds){raycast_aside(line->start), raycast_aside(line_point(line, line->count - 1))});
}

bool raycast_next(RayHit *hit) {
    const Line *line = hit->line;
    Point start = hit->walk.bounds.low;
    for (const Triangle *triangle; (triangle = bvh_next(&hit->walk));) {
        double where = 0;
        int facing = triangle_raycast(triangle, start, line->axis, &where);
        double along = where - start.at[line->axis];
        if (facing && along >= 0 && along < line->count - 1) {
            hit->before = (uint32_t)along;
            hit->entering = -facing * triangle->turn;
            return true;
        }
    }
    return false;
}
