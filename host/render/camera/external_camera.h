// Another program's camera, in the terms of a frame.
#ifndef SHOAL_RENDER_CAMERA_EXTERNAL_CAMERA_H
#define SHOAL_RENDER_CAMERA_EXTERNAL_CAMERA_H

#include "base/error.h"

#include "glsl/render/layout.h"

bool external_camera_check(const ShoalCamera *camera, Location where, ShoalError *error);

// Of a camera that was checked. Returns whether it mirrors, which turns triangles over.
bool external_camera_apply(const ShoalCamera *camera, Shot *shot, Environment *env);

#endif
