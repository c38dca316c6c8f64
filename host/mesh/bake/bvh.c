#include "mesh/bake/bvh.h"

#include <stdlib.h>

enum {
    LEAF_TRIANGLES = 4,
    // Below this depth lists are halved wherever they lie, which ends within 31 more levels.
    DEEPEST_CUT = 44,
};

static float least(float a, float b) {
    return a < b ? a : b;
}

static float most(float a, float b) {
    return a > b ? a : b;
}

static void enclose(TreeNode *box, const float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = least(box->low[axis], point[axis]);
        box->high[axis] = most(box->high[axis], point[axis]);
    }
}

static void clear_box(TreeNode *box) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = HUGE_VALF;
        box->high[axis] = -HUGE_VALF;
    }
}

static float corner_sum(const Triangle *triangle, int axis) {
    return triangle->corners[0][axis] + triangle->corners[1][axis] + triangle->corners[2][axis];
}

// Cuts across the middle of the centers' longest extent. Returns how many come before the cut.
static uint32_t cut(Triangle *items, uint32_t count) {
    TreeNode box;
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

static void divide(Tree *tree) {
    struct {
        uint32_t node, level;
    } stack[TREE_STACK] = {{0, 0}};
    tree->nodes[tree->node_count++].count = tree->triangles.count;
    for (int depth = 1; depth > 0;) {
        TreeNode *node = &tree->nodes[stack[--depth].node];
        uint32_t level = stack[depth].level;
        if (node->count <= LEAF_TRIANGLES) {
            continue;
        }
        uint32_t before = level < DEEPEST_CUT
                              ? cut(tree->triangles.items + node->first, node->count)
                              : node->count / 2;
        TreeNode *children = &tree->nodes[tree->node_count];
        children[0] = (TreeNode){.first = node->first, .count = before};
        children[1] = (TreeNode){.first = node->first + before, .count = node->count - before};
        *node = (TreeNode){.first = tree->node_count};
        for (int i = 0; i < 2; i++) {
            stack[depth].node = tree->node_count++;
            stack[depth++].level = level + 1;
        }
    }
}

static void bound(const Tree *tree, TreeNode *node) {
    clear_box(node);
    for (uint32_t i = 0; i < node->count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            enclose(node, tree->triangles.items[node->first + i].corners[corner]);
        }
    }
    for (uint32_t i = 0; !node->count && i < 2; i++) {
        enclose(node, tree->nodes[node->first + i].low);
        enclose(node, tree->nodes[node->first + i].high);
    }
}

bool tree_build(Tree *tree, ShoalError *error) {
    if (!tree->triangles.count) {
        return true;
    }
    tree->nodes = allocate(2 * (size_t)tree->triangles.count, sizeof *tree->nodes, error);
    if (!tree->nodes) {
        return false;
    }
    divide(tree);
    for (uint32_t i = tree->node_count; i-- > 0;) {
        bound(tree, &tree->nodes[i]);
    }
    return true;
}

void tree_free(Tree *tree) {
    free(tree->triangles.items);
    free(tree->nodes);
    *tree = (Tree){0};
}

static inline double box_gap_squared(const TreeNode *node, Point point) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double at = point.at[axis];
        double gap = at - lesser(greater(at, (double)node->low[axis]), (double)node->high[axis]);
        sum += gap * gap;
    }
    return sum;
}

static inline TreeNode box_of(const Triangle *triangle) {
    TreeNode box = {0};
    const float(*corners)[3] = triangle->corners;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = least(least(corners[0][axis], corners[1][axis]), corners[2][axis]);
        box.high[axis] = most(most(corners[0][axis], corners[1][axis]), corners[2][axis]);
    }
    return box;
}

static void approach_leaf(const Tree *tree, const TreeNode *leaf, Point point, Closest *closest) {
    for (uint32_t i = 0; i < leaf->count; i++) {
        const Triangle *triangle = &tree->triangles.items[leaf->first + i];
        TreeNode box = box_of(triangle);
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

void tree_approach(const Tree *tree, Point point, Closest *closest) {
    if (!tree->node_count) {
        return;
    }
    struct Pending {
        const TreeNode *node;
        double gap_squared;
    } stack[TREE_STACK];
    stack[0] = (struct Pending){tree->nodes, box_gap_squared(tree->nodes, point)};
    for (int depth = 1; depth > 0;) {
        const TreeNode *node = stack[--depth].node;
        if (stack[depth].gap_squared >= closest->gap_squared) {
            continue;
        }
        if (node->count) {
            approach_leaf(tree, node, point, closest);
            continue;
        }
        const TreeNode *children = &tree->nodes[node->first];
        double gaps[2] = {box_gap_squared(children, point), box_gap_squared(children + 1, point)};
        int nearer = gaps[1] < gaps[0];
        stack[depth++] = (struct Pending){&children[1 - nearer], gaps[1 - nearer]};
        stack[depth++] = (struct Pending){&children[nearer], gaps[nearer]};
    }
}

void tree_walk(TreeWalk *walk, const Tree *tree, Bounds bounds) {
    walk->tree = tree;
    walk->bounds = bounds;
    walk->next = walk->end = 0;
    walk->stack[0] = 0;
    walk->depth = tree->node_count > 0;
}

static inline bool touches(const TreeWalk *walk, const TreeNode *box) {
    for (int axis = 0; axis < 3; axis++) {
        if ((double)box->low[axis] > walk->bounds.high.at[axis] ||
            (double)box->high[axis] < walk->bounds.low.at[axis]) {
            return false;
        }
    }
    return true;
}

const Triangle *tree_next(TreeWalk *walk) {
    while (walk->next < walk->end || walk->depth > 0) {
        if (walk->next < walk->end) {
            const Triangle *triangle = &walk->tree->triangles.items[walk->next++];
            TreeNode box = box_of(triangle);
            if (touches(walk, &box)) {
                return triangle;
            }
            continue;
        }
        const TreeNode *node = &walk->tree->nodes[walk->stack[--walk->depth]];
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
