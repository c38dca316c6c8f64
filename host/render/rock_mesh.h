// An obstacle as triangles, in its own axes and at its scale.
#ifndef SHOAL_RENDER_ROCK_MESH_H
#define SHOAL_RENDER_ROCK_MESH_H

#include "body/draw_mesh.h"
#include "render/quality.h"

// `horizon` is how far a heightmap's edge is drawn out, by triangles that come after `own_indices`.
// Call draw_mesh_free even after a failure.
bool rock_draw_mesh_create(DrawMesh *draw_mesh, uint32_t *own_indices,
                           const SceneObstacle *obstacle, uint32_t seed, const Effects *effects,
                           double horizon, ShoalError *error);

// Moves the vertices of a sphere, box or capsule to suit its present dimensions.
void rock_draw_mesh_reshape(DrawMesh *draw_mesh, const SceneObstacle *obstacle, uint32_t seed,
                            const Effects *effects);

#endif
