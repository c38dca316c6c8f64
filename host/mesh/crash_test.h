// Some damaged files make Assimp crash or abort, and no check short of parsing finds them all. So
// each file is first read by a child process, whose end is no loss.
#ifndef SHOAL_MESH_CRASH_TEST_H
#define SHOAL_MESH_CRASH_TEST_H

#include "base/asset.h"

// Accepts a file from which Assimp returns, with a scene or without. Where no child can be started
// or waited for, it accepts any.
bool mesh_crash_test(const Asset *asset, ShoalError *error);

#endif
