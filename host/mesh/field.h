// Signed distance fields, baked from meshes to the same bits on any machine and thread count.
//
// With f the trilinear interpolation of the samples, f <= 0 at every point of every triangle and
// |grad f| <= 2 everywhere, so a step of f/2 never crosses a surface.
#pragma once

#include "mesh/mesh.h"

enum { FIELD_FEWEST_SAMPLES = 6 * 6 * 6 }; // one cell and its margin

// Sample (i, j, k) lies at origin + spacing * (i, j, k).
typedef struct {
    uint32_t size[3]; // each at least 2
    float origin[3];
    float spacing;
    float *distances; // meters, negative inside; x runs fastest
} DistanceField;

static inline uint32_t field_sample_count(const DistanceField *field) {
    return field->size[0] * field->size[1] * field->size[2];
}

// The grid has a margin of 2 samples round the mesh, except where FILL_BELOW says otherwise.
typedef enum {
    FILL_SOLID,  // inside is what is sealed off, or has a winding number over 1/2 in magnitude
    FILL_HOLLOW, // both sides of the shell are water
    // All below a heightmap_mesh is inside. In x and z the grid starts on the footprint's edge and
    // ends less than a spacing past it, where the edge heights go on.
    FILL_BELOW,
} Fill;

typedef struct {
    Fill fill;
    double spacing;       // meters, the finest that is wanted
    uint32_t max_samples; // the spacing grows until the grid fits; FIELD_FEWEST_SAMPLES or more
    int threads;          // below 1, OpenMP chooses
    // May be NULL. It is called only on the calling thread, with a fraction that rises to 1. It is
    // not called if the field is in the cache.
    void (*progress)(void *user, double share);
    void *user;
    const char *cache_folder; // where a field is kept for the next bake of its mesh; NULL for none
} BakePlan;

// Fills in everything but the distances. `wanted` gets the number of samples that the plan's
// spacing would need without `max_samples`.
bool field_plan(DistanceField *field, const TriangleMesh *mesh, BakePlan plan, double *wanted,
                ShoalError *error);

// After a failure the field is empty.
bool field_bake(DistanceField *field, const TriangleMesh *mesh, BakePlan plan, ShoalError *error);
void field_free(DistanceField *field);
