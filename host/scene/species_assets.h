// The files that species are drawn with. They are read with the scene, so that a bad one is found
// before a run and a checkpoint can hold them.
#ifndef SHOAL_SCENE_SPECIES_ASSETS_H
#define SHOAL_SCENE_SPECIES_ASSETS_H

#include "base/asset.h"
#include "mesh/mesh.h"
#include "scene/scene.h"

// Either part may be empty.
struct Outfit {
    TriangleMesh mesh;
    Asset skin; // undecoded
};

static inline bool has_own_skin(const SceneSpecies *species) {
    return species->outfit->skin.size > 0;
}

// Gives each species an empty outfit. scene_free frees them.
bool outfits_allocate(Scene *scene, ShoalError *error);

// Fills them, from `earlier` where that has the same file. `earlier` may be NULL.
bool outfits_load(Scene *scene, const Scene *earlier, ShoalError *error);

#endif
