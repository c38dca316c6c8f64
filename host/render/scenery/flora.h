// What grows on an obstacle: coral, sponges and sea fans on rock, and grass on the ground.
#ifndef SHOAL_RENDER_SCENERY_FLORA_H
#define SHOAL_RENDER_SCENERY_FLORA_H

#include "body/draw_mesh.h"
#include "scene/scene.h"

typedef struct {
    DrawMesh *soil;       // the obstacle's own mesh
    uint32_t index_count; // how many of its indices, from the first, can bear plants
    const Scene *scene;
    const SceneObstacle *obstacle;
    float scale; // Environment.scale
    uint32_t seed;
    uint32_t max_plants;
} Plot;

// Makes one mesh of all the plants, in the obstacle's own axes. On a sphere, box or capsule, it
// also sets each soil vertex's first `detail` to how much the plants shade it. Call draw_mesh_free
// even after a failure.
bool flora_plant(DrawMesh *flora, Plot plot, ShoalError *error);

#endif
