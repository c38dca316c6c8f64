// Loads the files that a scene names, and bakes mesh and heightmap obstacles into signed distance
// fields (SDFs).
#pragma once

#include "base/asset.h"
#include "mesh/field.h"
#include "scene/files/resource.h"

// An obstacle's scaled mesh and its field, in the obstacle's own axes. Obstacles that differ only
// in pose share one.
struct BakedSdf {
    TriangleMesh mesh;
    DistanceField field;
    uint32_t first_sample; // its offset when the scene's fields are concatenated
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

// The factors from the resource's mesh to the mesh that is baked.
void obstacle_mesh_scale(const SceneObstacle *obstacle, double scale[3]);

// The first section whose mesh has this path, or NULL.
const Section *scene_find_mesh(const Scene *scene, const char *path);

enum { MAX_FIELD_SAMPLES = 1 << 28 }; // in a scene

// Sets only the baked SDFs, by calling `make` for each in the order of Scene.baked_sdfs.
typedef bool BakedSdfMaker(BakedSdf *baked_sdf, Scene *scene, const SceneObstacle *obstacle,
                           void *user, ShoalError *error);
bool scene_fill_baked_sdfs(Scene *scene, BakedSdfMaker *make, void *user, ShoalError *error);

// The number of samples in all of the scene's fields.
uint32_t scene_sample_count(const Scene *scene);

// A species' own mesh and skin. They are read with the scene, so that a bad file is found before a
// run, and so that a checkpoint can store them.

// Either part may be empty.
struct SpeciesAssets {
    TriangleMesh mesh;
    Asset skin; // undecoded
};

static inline bool has_own_skin(const SceneSpecies *species) {
    return species->assets->skin.size > 0;
}

// Whether a species is drawn with its mesh's materials. A skin replaces them, and so does `color`
// unless they have a texture.
static inline bool wears_materials(const SceneSpecies *species) {
    const TriangleMesh *mesh = &species->assets->mesh;
    return mesh->materials && !has_own_skin(species) &&
           (mesh->texture_count > 0 || !section_has(&species->section, species->color));
}

// Gives each species empty assets. scene_free frees them.
bool species_assets_allocate(Scene *scene, ShoalError *error);
