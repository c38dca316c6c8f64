// The samples of a field while it is baked, and the stages that compute them. Lengths are in
// spacings, and sample (i, j, k) lies at (i, j, k). Threads take whole lines, and a line writes
// only its own samples, so the result does not depend on the thread count.
#pragma once

#include "mesh/bake/bvh.h"
#include "mesh/bake/triangle.h"
#include "mesh/field.h"
#include "mesh/point.h"

enum { LATTICE_MARGIN = 2 }; // samples round the mesh

enum {
    MARK_CUT = 1, // shifted left by an axis: a triangle lies between this sample and the next
    MARK_INSIDE = 8,
};

typedef struct {
    uint32_t size[3];
    size_t stride[3];
    size_t count;
    float *values;
    uint8_t *marks;
    BakePlan plan;
    double done; // the share of the bake that has been reported
} Lattice;

typedef struct {
    const Lattice *lattice;
    int axis;
    uint32_t count;
    size_t first, stride; // of its samples' indices
    Point start;
    void *scratch; // the thread's own, not cleared
} Line;

typedef struct {
    void (*visit)(const Line *line, const void *context);
    const void *context;
    size_t scratch_size; // bytes for each sample of a line
    double share;        // roughly the sweep's fraction of the whole bake's time
} LatticeSweep;

// Visits every line along `axis`.
bool lattice_sweep(Lattice *lattice, int axis, LatticeSweep sweep, ShoalError *error);

// The same along x, then y, then z. The share is that of all three.
bool lattice_sweep_all(Lattice *lattice, LatticeSweep sweep, ShoalError *error);

Point lattice_point(const Lattice *lattice, size_t sample);

static inline size_t line_sample(const Line *line, uint32_t i) {
    return line->first + i * line->stride;
}

static inline Point line_point(const Line *line, uint32_t i) {
    Point point = line->start;
    point.at[line->axis] = i;
    return point;
}

// ---- The stages of a bake, in their order ----

// Sets each triangle's `turn` so that neighbors agree and duplicates count once. Then adds to
// `lids` triangles that cover the mesh's holes, with their open edges in the same direction as the
// mesh's. A closed mesh has none.
bool repair_surface(const Triangles *surface, Triangles *lids, ShoalError *error);

// Marks as inside every sample that water cannot reach from the top of the lattice. `lids` come
// from repair_surface, or are empty. Where the inside ends across a hole, that boundary is added to
// `caps`. The values must be 0, and are overwritten.
bool inside_mark(Lattice *lattice, const Bvh *surface, const Bvh *lids, Triangles *caps,
                 ShoalError *error);

// Sets each value to the distance from the boundary between water and obstacle, negative inside. In
// water it is exact within a few samples of the boundary, and never too small.
bool distance_measure(Lattice *lattice, const Bvh *surface, const Bvh *caps, ShoalError *error);

// Lowers samples until their trilinear interpolation is below 0 on every triangle, and its
// gradient is nowhere longer than 2.
bool lower_samples(Lattice *lattice, const Bvh *surface, ShoalError *error);
