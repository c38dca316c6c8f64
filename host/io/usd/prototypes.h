// The meshes that fish are instances of: each species at rest, and then each at the phases of its
// beat.
#ifndef SHOAL_IO_USD_PROTOTYPES_H
#define SHOAL_IO_USD_PROTOTYPES_H

#include "io/usd/material.h"
#include "scene/scene.h"

// Where a species' phases lie among the prototypes.
typedef struct {
    uint32_t first, count;
} PhaseRange;

// Writes them and the instancer's list of them. `rate` is that of time codes.
bool usd_write_prototypes(FILE *file, const UsdMaterials *materials, const Scene *scene,
                          double rate, PhaseRange ranges[MAX_SPECIES], ShoalError *error);

#endif
