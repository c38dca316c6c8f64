// A bounding volume hierarchy over triangles.
#pragma once

#include "mesh/bake/triangle.h"

enum { BVH_STACK = 80 }; // more than any tree is deep

typedef struct {
    float low[3], high[3];
    uint32_t first; // a leaf's first triangle, or the first of two children, which come later
    uint32_t count; // of a leaf's triangles; 0 if it has children
} BvhNode;

// Zeroed, it is an empty tree. Fill `triangles`, then build.
typedef struct {
    Triangles triangles;
    BvhNode *nodes;
    uint32_t node_count;
} Bvh;

// Reorders the triangles.
bool bvh_build(Bvh *bvh, ShoalError *error);
void bvh_free(Bvh *bvh);

typedef struct {
    const Triangle *triangle;
    Point foot;
    double gap_squared;
} Closest;

// Replaces `closest` if some triangle is closer to `point` than it is.
void bvh_approach(const Bvh *bvh, Point point, Closest *closest);

// Visits the triangles whose bounds touch a box.
typedef struct {
    const Bvh *bvh;
    Bounds bounds;
    uint32_t next, end; // within a leaf
    uint32_t stack[BVH_STACK];
    int depth;
} BvhWalk;

void bvh_walk(BvhWalk *walk, const Bvh *bvh, Bounds bounds);
const Triangle *bvh_next(BvhWalk *walk); // NULL at the end
