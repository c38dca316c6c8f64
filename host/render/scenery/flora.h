// What grows on an obstacle: coral, sponges and sea fans on rock, and grass on the ground.
#ifndef SHOAL_RENDER_SCENERY_FLORA_H
#define SHOAL_RENDER_SCENERY_FLORA_H

#include "body/draw_mesh.h"
#include "scene/scene.h"

typedef struct {
    DrawMesh *soil;       // the obstacle's own triangles ...
    uint32_t index_count; // ... of which so many indices can be planted
    const Scene *scene;
    const SceneObstacle *obstacle;
    float scale; // Environment.scale
    uint32_t seed;
    uint32_t max_plants;
} Plot;

// In the obstacle's own axes, with the vertices of plant.h. On a sphere, box or capsule, the soil's
// first `detail` becomes how deep it lies in their shade. Call draw_mesh_free even after a failure.
bool flora_plant(DrawMesh *flora, Plot plot, ShoalError *error);

#endif
