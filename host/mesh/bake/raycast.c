#include "mesh/bake/raycast.h"

void pierce_start(Piercing *piercing, const Tree *tree, const Line *line) {
    piercing->line = line;
    tree_walk(&piercing->walk, tree,
              (Bounds){pierce_aside(line->start), pierce_aside(line_point(line, line->count - 1))});
}

bool pierce_next(Piercing *piercing) {
    const Line *line = piercing->line;
    Point start = piercing->walk.bounds.low;
    for (const Triangle *triangle; (triangle = tree_next(&piercing->walk));) {
        double where = 0;
        int facing = triangle_pierce(triangle, start, line->axis, &where);
        double along = where - start.at[line->axis];
        if (facing && along >= 0 && along < line->count - 1) {
            piercing->before = (uint32_t)along;
            piercing->entering = -facing * triangle->turn;
            return true;
        }
    }
    return false;
}
