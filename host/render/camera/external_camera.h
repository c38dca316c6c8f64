// Converts another program's view and projection matrices to a Shot.
#ifndef SHOAL_RENDER_CAMERA_EXTERNAL_CAMERA_H
#define SHOAL_RENDER_CAMERA_EXTERNAL_CAMERA_H

#include "base/error.h"

#include "glsl/render/layout.h"

bool external_camera_check(const ShoalCamera *camera, Location where, ShoalError *error);

// The camera must have passed the check. Returns whether it mirrors, which reverses the winding.
bool external_camera_apply(const ShoalCamera *camera, Shot *shot, Environment *env);

#endif
