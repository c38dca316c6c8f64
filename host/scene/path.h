// From the points of a [path] to the line that fish follow.
#ifndef SHOAL_SCENE_PATH_H
#define SHOAL_SCENE_PATH_H

#include "scene/scene.h"

// Opens each path's file, and fills in its `line`.
bool paths_build(Scene *scene, ShoalError *error);

// How far the tube reaches from the path's center, on each axis.
Point path_reach(const ScenePath *path);

// An OBJ polyline or a CSV. One with too many points is resampled at even distances.
bool path_read_file(Polyline *line, const char *file, Location where, ShoalError *error);

#endif
