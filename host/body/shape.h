// A species as triangles: its built-in body, or the user's mesh in a body's place.
#ifndef SHOAL_BODY_SHAPE_H
#define SHOAL_BODY_SHAPE_H

#include "body/draw_mesh.h"
#include "body/texture_stack.h"
#include "scene/scene.h"

// One length long, with its nose at z = 0.5, at an LOD of detail. The species' scene is baked. Call
// draw_mesh_free even after a failure.
bool shape_draw_mesh(DrawMesh *draw_mesh, const SceneSpecies *species, int lod, ShoalError *error);

// The color at a vertex of that mesh, for a species with no skin of its own.
Paint shape_paint(const SceneSpecies *species, const TextureStack *textures, const Vertex *vertex);

#endif
