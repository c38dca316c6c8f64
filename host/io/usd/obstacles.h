#ifndef SHOAL_IO_USD_OBSTACLES_H
#define SHOAL_IO_USD_OBSTACLES_H

#include "io/usd/material.h"
#include "io/usd/moments.h"
#include "scene/scene.h"

// The prim /Shoal/Obstacles, with a mesh for each.
bool usd_write_obstacles(FILE *file, const UsdMaterials *materials, const Scene *scene,
                         FILE *moments, ShoalError *error);

#endif
