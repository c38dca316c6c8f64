// What is checked of a mesh file before Assimp sees it. Assimp trusts headers: given a file that is
// cut short, it may crash, never return, or make up the rest.
#ifndef SHOAL_MESH_PRECHECK_H
#define SHOAL_MESH_PRECHECK_H

#include "base/asset.h"

// Accepts a file that has the extension of a known format, and seems to be all of one.
bool mesh_file_check(const Asset *asset, ShoalError *error);

// Always false.
bool mesh_file_reject_count(const Asset *asset, ShoalError *error);

#endif
