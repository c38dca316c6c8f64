// Keys that are valid, and yet contradict each other or do nothing.
#ifndef SHOAL_SCENE_WARNINGS_H
#define SHOAL_SCENE_WARNINGS_H

#include "scene/keys.h"

// Of a scene as it was loaded, whose keys still have their places.
void scene_warn(const Scene *scene, WarningHandler on_warning);

// The same for one key that has just been set.
void scene_warn_of_key(const Scene *scene, const Section *section, const Key *key,
                       WarningHandler on_warning);

#endif
