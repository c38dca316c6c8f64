// A hierarchy of bounding boxes over triangles.
#ifndef SHOAL_MESH_BAKE_BVH_H
#define SHOAL_MESH_BAKE_BVH_H

#include "mesh/bake/triangle.h"

enum { TREE_STACK = 80 }; // more than any tree is deep

typedef struct {
    float low[3], high[3];
    uint32_t first; // a leaf's first triangle, or the first of two children, which come later
    uint32_t count; // of a leaf's triangles; 0 if it has children
} TreeNode;

// Zeroed, it is an empty tree. Fill `triangles`, then build.
typedef struct {
    Triangles triangles;
    TreeNode *nodes;
    uint32_t node_count;
} Tree;

// Reorders the triangles.
bool tree_build(Tree *tree, ShoalError *error);
void tree_free(Tree *tree);

typedef struct {
    const Triangle *triangle;
    Point foot;
    double gap_squared;
} Closest;

// Replaces `closest` if some triangle is closer to `point` than it is.
void tree_approach(const Tree *tree, Point point, Closest *closest);

// Visits the triangles whose bounds touch a box.
typedef struct {
    const Tree *tree;
    Bounds bounds;
    uint32_t next, end; // within a leaf
    uint32_t stack[TREE_STACK];
    int depth;
} TreeWalk;

void tree_walk(TreeWalk *walk, const Tree *tree, Bounds bounds);
const Triangle *tree_next(TreeWalk *walk); // NULL at the end

#endif
