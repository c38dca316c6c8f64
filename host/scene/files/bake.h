// The obstacles that come from files: each is loaded, and baked into a distance field.
#ifndef SHOAL_SCENE_FILES_BAKE_H
#define SHOAL_SCENE_FILES_BAKE_H

#include "base/asset.h"
#include "mesh/field.h"
#include "scene/files/resource.h"

// In the obstacle's own axes, scaled. Obstacles that differ only in pose share one.
struct BakedSdf {
    TriangleMesh mesh;
    DistanceField field;
    uint32_t first_sample; // when the scene's fields are laid end to end
    double top;            // m: at a height y, no sample reads less than y - top
};

typedef struct {
    void (*progress)(void *user, const SceneObstacle *obstacle, double share); // may be NULL
    void *user;
    WarningHandler on_warning;
    // May be NULL: a baked scene whose fields are copied where they would be the same.
    const Scene *earlier;
    const MemoryMesh *in_memory;
    const char *cache_folder; // for the fields; NULL for none
} BakeOptions;

// Sets SceneCamera.track, and each SceneSpecies.assets and SceneObstacle.baked_sdf. scene_free
// frees them.
bool scene_bake(Scene *scene, BakeOptions options, ShoalError *error);

static inline ResourceKind obstacle_resource_kind(const SceneObstacle *obstacle) {
    return obstacle->shape == SHAPE_HEIGHTMAP ? RESOURCE_HEIGHTMAP : RESOURCE_MESH;
}

// From the mesh that is held to the one that is baked.
void obstacle_mesh_scale(const SceneObstacle *obstacle, double scale[3]);

// The first section whose mesh has this path, or NULL.
const Section *scene_find_mesh(const Scene *scene, const char *path);

enum { MAX_FIELD_SAMPLES = 1 << 28 }; // in a scene

// Sets the baked SDFs alone, with one call for each in the order of Scene.baked_sdfs.
typedef bool BakedSdfMaker(BakedSdf *baked_sdf, Scene *scene, const SceneObstacle *obstacle,
                           void *user, ShoalError *error);
bool scene_fill_baked_sdfs(Scene *scene, BakedSdfMaker *make, void *user, ShoalError *error);

// Over all of the scene's fields.
uint32_t scene_sample_count(const Scene *scene);

// The files that species are drawn with. They are read with the scene, so that a bad one is found
// before a run and a checkpoint can hold them.

// Either part may be empty.
struct SpeciesAssets {
    TriangleMesh mesh;
    Asset skin; // undecoded
};

static inline bool has_own_skin(const SceneSpecies *species) {
    return species->assets->skin.size > 0;
}

// A skin replaces a mesh's materials, and `color` does unless they have a texture.
static inline bool wears_materials(const SceneSpecies *species) {
    const TriangleMesh *mesh = &species->assets->mesh;
    return mesh->materials && !has_own_skin(species) &&
           (mesh->texture_count > 0 || !section_has(&species->section, species->color));
}

// Gives each species an empty assets. scene_free frees them.
bool species_assets_allocate(Scene *scene, ShoalError *error);

#endif
