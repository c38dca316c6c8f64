// The obstacles that come from files: each is loaded, and baked into a distance field.
#ifndef SHOAL_SCENE_BAKE_H
#define SHOAL_SCENE_BAKE_H

#include "mesh/field.h"
#include "scene/scene.h"

// In the obstacle's own axes, scaled. Obstacles that differ only in pose share one.
struct BakedSdf {
    TriangleMesh mesh;
    Field field;
    uint32_t first_sample; // when the scene's fields are laid end to end
};

// Either function may be NULL.
typedef struct {
    int threads;
    void (*progress)(void *user, const SceneObstacle *obstacle, double share);
    void (*warn)(void *user, Place place, const char *message);
    void *user;
    // May be NULL: a baked scene whose files and fields are copied where they would be the same.
    const Scene *earlier;
} BakeOptions;

// Sets each SceneSpecies.assets and SceneObstacle.baked SDF. scene_free frees them.
bool scene_bake(Scene *scene, BakeOptions options, ShoalError *error);

enum { MAX_FIELD_SAMPLES = 1 << 28 }; // in a scene

// Sets the baked SDFs alone, with one call for each in the order of Scene.baked SDFs.
typedef bool BakedSdfMaker(BakedSdf *baked_sdf, const Scene *scene, const SceneObstacle *obstacle,
                           void *user, ShoalError *error);
bool scene_fill_baked_sdfs(Scene *scene, BakedSdfMaker *make, void *user, ShoalError *error);

// Over all of the scene's fields.
uint32_t scene_sample_count(const Scene *scene);

#endif
