// Makes true distances safe to interpolate.
#ifndef SHOAL_SCENE_BAKE_LOWER_H
#define SHOAL_SCENE_BAKE_LOWER_H

#include "scene/bake/lattice.h"
#include "scene/bake/tree.h"

// Lowers samples until their trilinear interpolation is below 0 on every triangle, and its
// gradient is nowhere longer than 2.
bool lower_samples(Lattice *lattice, const Tree *surface, ShoalError *error);

#endif
