// How many fish of a scene a device steps and draws in real time.
#ifndef SHOAL_APP_CLI_REAL_TIME_H
#define SHOAL_APP_CLI_REAL_TIME_H

#include "sim/world.h"

// Times the scene at rising counts, stepped as `options` say and drawn on their device in a picture
// of that size, unless the device's cache has the answer.
bool real_time_count(const Scene *scene, WorldOptions options, int width, int height,
                     uint32_t *count, ShoalError *error);

#endif
