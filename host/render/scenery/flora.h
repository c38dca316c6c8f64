// What grows on an obstacle: coral, sponges and sea fans on rock, and grass on the ground.
#pragma once

#include "render/geometry.h"
#include "render/scenery/plant.h"

typedef struct {
    DrawMesh *soil;       // the obstacle's own mesh
    uint32_t index_count; // how many of its indices, from the first, can bear plants
    const Scene *scene;
    const SceneObstacle *obstacle;
    float scale; // Environment.scale
    uint32_t seed;
    uint32_t max_plants;
} Plot;

// Chooses an obstacle's plants, in its own axes, for free(). On a sphere, box or capsule, it also
// sets each soil vertex's first `detail` to how much the plants shade it.
bool flora_sow(Plant **plants, uint32_t *count, Plot plot, ShoalError *error);

// Plants on the GPU. Each has its own vertices, and those of one kind share their indices.
typedef struct {
    Geometry geometry;
    Buffer bounds, draws, visible_draws; // see glsl/render/scenery/cull_plants.comp
} Flora;

// Start from a zeroed one, and call flora_destroy even after a failure.
bool flora_create(Flora *flora, GlDevice *device, const Plant *plants, uint32_t count,
                  ShoalError *error);
void flora_destroy(Flora *flora);
