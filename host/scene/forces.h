// Forces on single fish, from outside the model: see shoal_set_forces.
#ifndef SHOAL_SCENE_FORCES_H
#define SHOAL_SCENE_FORCES_H

#include "base/error.h"

#include "glsl/model/portable.h"

#define MAX_FORCE 1e6F // m/s^2, on an axis

// As it lies in a checkpoint and in a buffer.
typedef struct {
    float3 force;
    uint32_t id;
} OutsideForce;

typedef struct {
    OutsideForce *of; // by ascending id, for free(). Some may be for fish that are gone
    uint32_t count;
} Forces;

// For qsort and bsearch, of uint32_t.
static inline int compare_ids(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

bool forces_copy(Forces *forces, const Forces *from, ShoalError *error);

// Zero for a fish that has none.
float3 forces_find(const Forces *forces, uint32_t id);

#endif
