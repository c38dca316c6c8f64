// The files that species are drawn with. They are read with the scene, so that a bad one is found
// before a run and a checkpoint can hold them.
#ifndef SHOAL_SCENE_SPECIES_ASSETS_H
#define SHOAL_SCENE_SPECIES_ASSETS_H

#include "base/asset.h"
#include "mesh/mesh.h"
#include "scene/scene.h"

// Either part may be empty.
struct SpeciesAssets {
    TriangleMesh mesh;
    Asset skin; // undecoded
};

static inline bool has_own_skin(const SceneSpecies *species) {
    return species->assets->skin.size > 0;
}

// Gives each species an empty assets. scene_free frees them.
bool species_assets_allocate(Scene *scene, ShoalError *error);

// Fills them, from `earlier` where that has the same file. `earlier` may be NULL.
bool species_assets_load(Scene *scene, const Scene *earlier, ShoalError *error);

#endif
