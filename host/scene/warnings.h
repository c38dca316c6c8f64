// Keys that are valid, and yet contradict each other or do nothing.
#ifndef SHOAL_SCENE_WARNINGS_H
#define SHOAL_SCENE_WARNINGS_H

#include "scene/scene.h"

// Of a scene as it was loaded, whose keys still have their places.
void scene_warn(const Scene *scene, Warner warner);

#endif
