// The obstacles that come from files: each is loaded, and baked into a distance field.
#ifndef SHOAL_SCENE_BAKE_H
#define SHOAL_SCENE_BAKE_H

#include "mesh/field.h"
#include "scene/held_file.h"

// In the obstacle's own axes, scaled. Obstacles that differ only in pose share one.
struct BakedSdf {
    TriangleMesh mesh;
    Field field;
    uint32_t first_sample; // when the scene's fields are laid end to end
    double top;            // m: at a height y, no sample reads less than y - top
};

typedef struct {
    void (*progress)(void *user, const SceneObstacle *obstacle, double share); // may be NULL
    void *user;
    Warner warner;
    // May be NULL: a baked scene whose fields are copied where they would be the same.
    const Scene *earlier;
    const MemoryMesh *in_memory;
    const char *cache_folder; // for the fields; NULL for none
} BakeOptions;

// Sets SceneCamera.track, and each SceneSpecies.assets and SceneObstacle.baked_sdf. scene_free
// frees them.
bool scene_bake(Scene *scene, BakeOptions options, ShoalError *error);

static inline HeldKind obstacle_file_kind(const SceneObstacle *obstacle) {
    return obstacle->shape == SHAPE_HEIGHTMAP ? HELD_HEIGHTMAP : HELD_MESH;
}

// From the mesh that is held to the one that is baked.
void obstacle_mesh_scale(const SceneObstacle *obstacle, double scale[3]);

// The first section whose mesh has this path, or NULL.
const Section *scene_find_mesh(const Scene *scene, const char *path);

// Rejects an output that would overwrite a file that the scene names, holds or has read.
bool scene_check_output(const Scene *scene, const char *path, Location where, ShoalError *error);

enum { MAX_FIELD_SAMPLES = 1 << 28 }; // in a scene

// Sets the baked SDFs alone, with one call for each in the order of Scene.baked_sdfs.
typedef bool BakedSdfMaker(BakedSdf *baked_sdf, Scene *scene, const SceneObstacle *obstacle,
                           void *user, ShoalError *error);
bool scene_fill_baked_sdfs(Scene *scene, BakedSdfMaker *make, void *user, ShoalError *error);

// Over all of the scene's fields.
uint32_t scene_sample_count(const Scene *scene);

#endif
