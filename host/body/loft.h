// A built-in body as triangles: one length long, with its nose at z = 0.5 and its back toward +y.
#ifndef SHOAL_BODY_LOFT_H
#define SHOAL_BODY_LOFT_H

#include "body/anatomy.h"
#include "body/draw_mesh.h"

// Fins have two faces. Call draw_mesh_free even after a failure.
bool loft_body(DrawMesh *draw_mesh, const Anatomy *anatomy, int lod, bool has_own_skin,
               ShoalError *error);

// A small sphere about the fish's center.
bool loft_ball(DrawMesh *draw_mesh, int lod, ShoalError *error);

#endif
