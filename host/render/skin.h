// A species' skin as a texture: the user's picture, or a sardine's flank painted here.
#ifndef SHOAL_RENDER_SKIN_H
#define SHOAL_RENDER_SKIN_H

#include "gl/device.h"
#include "scene/scene.h"

#include <glad/gl.h>

// The texture's name, or 0 and an error.
GLuint skin_create(const GlDevice *device, const SceneSpecies *species, ShoalError *error);

#endif
