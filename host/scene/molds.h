// The obstacles that come from files: each is loaded, and baked into a distance field.
#ifndef SHOAL_SCENE_MOLDS_H
#define SHOAL_SCENE_MOLDS_H

#include "scene/field.h"
#include "scene/scene.h"

// In the obstacle's own axes, scaled. Obstacles that differ only in pose share one.
struct Mold {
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
    const Scene
        *earlier; // may be NULL: a baked scene whose fields are copied where they would be the same
} BakeOptions;

// Sets each SceneObstacle.mold. scene_free frees them.
bool scene_bake(Scene *scene, BakeOptions options, ShoalError *error);

// Over all of the scene's fields.
uint32_t scene_sample_count(const Scene *scene);

#endif
