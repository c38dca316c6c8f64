// A species as triangles: its built-in body, or the user's mesh in a body's place.
#pragma once

#include "body/draw_mesh.h"
#include "body/texture_stack.h"

// Builds a species' mesh at a level of detail, one unit long, with its nose at z = 0.5. The scene
// must be baked. Call draw_mesh_free even after a failure.
bool shape_draw_mesh(DrawMesh *draw_mesh, const SceneSpecies *species, int lod, ShoalError *error);

// The color at a vertex of that mesh, for a species with no skin of its own.
Paint shape_paint(const SceneSpecies *species, const TextureStack *textures, const Vertex *vertex);

// Fins have two faces. Call draw_mesh_free even after a failure.
bool loft_body(DrawMesh *draw_mesh, const Anatomy *anatomy, int lod, bool has_own_skin,
               ShoalError *error);

// A small sphere about the fish's center.
bool loft_ball(DrawMesh *draw_mesh, int lod, ShoalError *error);

// A vertex of a fish at rest, as it lies at a phase of the beat when the fish cruises straight on.
Vertex swim_bend(const Anatomy *anatomy, Vertex rest, float phase);

// The most beats a second that a tail is drawn with, at this frame rate.
double swim_max_beat(double frame_rate);
