// A species' skin as a texture: the user's picture, or its body's own.
#ifndef SHOAL_RENDER_FISH_SKIN_H
#define SHOAL_RENDER_FISH_SKIN_H

#include "body/texture_stack.h"
#include "gl/texture.h"
#include "scene/scene.h"

// Alpha is the share that is mirror.
bool skin_create(Texture *skin, const GlDevice *device, const SceneSpecies *species, Levels levels,
                 ShoalError *error);

// The slopes of body/flank.h. A species with a mesh or a skin of its own gets a flat one.
bool skin_create_relief(Texture *texture, const SceneSpecies *species, ShoalError *error);

// What stands for a mesh's materials in a splat: their mean color, from the back to the belly.
bool skin_create_flank(Texture *flank, const SceneSpecies *species, const TextureStack *textures,
                       ShoalError *error);

#endif
