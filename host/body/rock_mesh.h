// An obstacle as triangles, in its own axes and at its scale.
#pragma once

#include "body/draw_mesh.h"
#include "scene/scene.h"

typedef struct {
    int divisions;      // along each side of a sphere, box or capsule
    uint32_t triangles; // of a mesh or heightmap
    double horizon;     // how far a heightmap's edge is drawn out; 0 for not at all
} RockDetail;

// The triangles that draw an edge out come after `own_indices`. Call draw_mesh_free even after a
// failure.
bool rock_draw_mesh_create(DrawMesh *draw_mesh, uint32_t *own_indices,
                           const SceneObstacle *obstacle, uint32_t seed, RockDetail detail,
                           ShoalError *error);

// Moves the vertices of a sphere, box or capsule to suit its present dimensions.
void rock_draw_mesh_reshape(DrawMesh *draw_mesh, const SceneObstacle *obstacle, uint32_t seed,
                            int divisions);

// In sRGB, where it has no material.
const double *rock_color(const SceneObstacle *obstacle);
