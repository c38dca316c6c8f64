// Writing a scene back out.
#ifndef SHOAL_SCENE_SAVE_H
#define SHOAL_SCENE_SAVE_H

#include "scene/builder.h"

#include <stdio.h>

// Writes every key that was set, so that loading the text gives the same scene. Paths are absolute.
void scene_write(FILE *file, const Scene *scene);

// Returns the same text, for free(), except that a [path] has its points in place of its file.
char *scene_text(const Scene *scene, ShoalError *error);

#endif
