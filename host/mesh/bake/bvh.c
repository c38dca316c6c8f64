#include "mesh/bake/bvh.h"

#include <stdlib.h>

enum {
    LEAF_TRIANGLES = 4,
    // Below this depth a list is simply halved, which ends within 31 more levels.
    DEEPEST_CUT = 44,
};

static float least(float a, float b) {
    return a < b ? a : b;
}

static float most(float a, float b) {
    return a > b ? a : b;
}

static void enclose(BvhNode *box, const float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = least(box->low[axis], point[axis]);
        box->high[axis] = most(box->high[axis], point[axis]);
    }
}

static void clear_box(BvhNode *box) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = HUGE_VALF;
        box->high[axis] = -HUGE_VALF;
    }
}

static float corner_sum(const Triangle *triangle, int axis) {
    return triangle->corners[0][axis] + triangle->corners[1][axis] + triangle->corners[2][axis];
}

// Splits at the midpoint of the longest axis of the centroids' bounds. Returns how many triangles
// come before the split.
static uint32_t cut(Triangle *items, uint32_t count) {
    BvhNode box;
    clear_box(&box);
    for (uint32_t i = 0; i < count; i++) {
        enclose(&box, (float[3]){corner_sum(&items[i], 0), corner_sum(&items[i], 1),
                                 corner_sum(&items[i], 2)});
    }
    int axis = 0;
    for (int other = 1; other < 3; other++) {
        axis = box.high[other] - box.low[other] > box.high[axis] - box.low[axis] ? other : axis;
    }
    float middle = (box.low[axis] + box.high[axis]) / 2;
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (corner_sum(&items[i], axis) < middle) {
            Triangle moved = items[i];
            items[i] = items[before];
            items[before++] = moved;
        }
    }
    return before > 0 && before < count ? before : count / 2;
}

static void divide(Bvh *bvh) {
    struct {
        uint32_t node, level;
    } stack[BVH_STACK] = {{0, 0}};
    bvh->nodes[bvh->node_count++].count = bvh->triangles.count;
    for (int depth = 1; depth > 0;) {
        BvhNode *node = &bvh->nodes[stack[--depth].node];
        uint32_t level = stack[depth].level;
        if (node->count <= LEAF_TRIANGLES) {
            continue;
        }
        uint32_t before = level < DEEPEST_CUT ? cut(bvh->triangles.items + node->first, node->count)
                                              : node->count / 2;
        BvhNode *children = &bvh->nodes[bvh->node_count];
        ASSERT(before > 0 && before < node->count && depth + 2 <= BVH_STACK);
        children[0] = (BvhNode){.first = node->first, .count = before};
        children[1] = (BvhNode){.first = node->first + before, .count = node->count - before};
        *node = (BvhNode){.first = bvh->node_count};
        for (int i = 0; i < 2; i++) {
            stack[depth].node = bvh->node_count++;
            stack[depth++].level = level + 1;
        }
    }
}

static void bound(const Bvh *bvh, BvhNode *node) {
    clear_box(node);
    for (uint32_t i = 0; i < node->count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            enclose(node, bvh->triangles.items[node->first + i].corners[corner]);
        }
    }
    for (uint32_t i = 0; !node->count && i < 2; i++) {
        enclose(node, bvh->nodes[node->first + i].low);
        enclose(node, bvh->nodes[node->first + i].high);
    }
}

bool bvh_build(Bvh *bvh, ShoalError *error) {
    ASSERT(!bvh->nodes);
    if (!bvh->triangles.count) {
        return true;
    }
    bvh->nodes = allocate(2 * (size_t)bvh->triangles.count, sizeof *bvh->nodes, error);
    if (!bvh->nodes) {
        return false;
    }
    divide(bvh);
    for (uint32_t i = bvh->node_count; i-- > 0;) {
        bound(bvh, &bvh->nodes[i]);
    }
    return true;
}

void bvh_free(Bvh *bvh) {
    free(bvh->triangles.items);
    free(bvh->nodes);
    *bvh = (Bvh){0};
}

static inline double box_gap_squared(const BvhNode *node, Point point) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double at = point.at[axis];
        double gap = at - lesser(greater(at, (double)node->low[axis]), (double)node->high[axis]);
        sum += gap * gap;
    }
    return sum;
}

static inline BvhNode box_of(const Triangle *triangle) {
    BvhNode box = {0};
    const float(*corners)[3] = triangle->corners;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = least(least(corners[0][axis], corners[1][axis]), corners[2][axis]);
        box.high[axis] = most(most(corners[0][axis], corners[1][axis]), corners[2][axis]);
    }
    return box;
}

static void approach_leaf(const Bvh *bvh, const BvhNode *leaf, Point point, Closest *closest) {
    for (uint32_t i = 0; i < leaf->count; i++) {
        const Triangle *triangle = &bvh->triangles.items[leaf->first + i];
        BvhNode box = box_of(triangle);
        if (box_gap_squared(&box, point) >= closest->gap_squared) {
            continue;
        }
        Point foot = triangle_nearest(triangle, point);
        double gap_squared = point_gap_squared(foot, point);
        if (gap_squared < closest->gap_squared) {
            *closest = (Closest){triangle, foot, gap_squared};
        }
    }
}

void bvh_approach(const Bvh *bvh, Point point, Closest *closest) {
    if (!bvh->node_count) {
        return;
    }
    struct Pending {
        const BvhNode *node;
        double gap_squared;
    } stack[BVH_STACK];
    stack[0] = (struct Pending){bvh->nodes, box_gap_squared(bvh->nodes, point)};
    for (int depth = 1; depth > 0;) {
        const BvhNode *node = stack[--depth].node;
        if (stack[depth].gap_squared >= closest->gap_squared) {
            continue;
        }
        if (node->count) {
            approach_leaf(bvh, node, point, closest);
            continue;
        }
        const BvhNode *children = &bvh->nodes[node->first];
        double gaps[2] = {box_gap_squared(children, point), box_gap_squared(children + 1, point)};
        int nearer = gaps[1] < gaps[0];
        stack[depth++] = (struct Pending){&children[1 - nearer], gaps[1 - nearer]};
        stack[depth++] = (struct Pending){&children[nearer], gaps[nearer]};
    }
}

void bvh_walk(BvhWalk *walk, const Bvh *bvh, Bounds bounds) {
    walk->bvh = bvh;
    walk->bounds = bounds;
    walk->next = walk->end = 0;
    walk->stack[0] = 0;
    walk->depth = bvh->node_count > 0;
}

static inline bool touches(const BvhWalk *walk, const BvhNode *box) {
    for (int axis = 0; axis < 3; axis++) {
        if ((double)box->low[axis] > walk->bounds.high.at[axis] ||
            (double)box->high[axis] < walk->bounds.low.at[axis]) {
            return false;
        }
    }
    return true;
}

const Triangle *bvh_next(BvhWalk *walk) {
    while (walk->next < walk->end || walk->depth > 0) {
        if (walk->next < walk->end) {
            const Triangle *triangle = &walk->bvh->triangles.items[walk->next++];
            BvhNode box = box_of(triangle);
            if (touches(walk, &box)) {
                return triangle;
            }
            continue;
        }
        const BvhNode *node = &walk->bvh->nodes[walk->stack[--walk->depth]];
        if (!touches(walk, node)) {
            continue;
        }
        walk->next = node->first;
        walk->end = node->first + node->count;
        if (!node->count) {
            walk->stack[walk->depth++] = node->first + 1;
            walk->stack[walk->depth++] = node->first;
        }
    }
    return NULL;
}
