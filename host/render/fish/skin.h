// A species' textures, from the user's picture or mesh, or else from its built-in body.
#ifndef SHOAL_RENDER_FISH_SKIN_H
#define SHOAL_RENDER_FISH_SKIN_H

#include "render/context.h"

typedef struct {
    Texture skin;      // its alpha is the share of the surface that is a mirror
    Texture relief;    // the slopes of body/flank.h; none where fish are lit by vertex
    Texture materials; // this and the next exist only for a mesh that has materials
    Texture flank;     // their mean color from the back to the belly, which splats use
} SpeciesTextures;

// Start from a zeroed one, and destroy it even after a failure.
bool species_textures_create(SpeciesTextures *textures, const RenderContext *context,
                             const SceneSpecies *species, ShoalError *error);
void species_textures_destroy(SpeciesTextures *textures);

#endif
