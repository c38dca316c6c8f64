// The files that a mesh file names.
#ifndef SHOAL_MESH_READ_SIDECAR_H
#define SHOAL_MESH_READ_SIDECAR_H

#include "base/os/os.h"
#include "mesh/read/scanner.h"

// Looks for `name` from the folder of `owner`, with / or \ between its folders. Failing that, it
// looks for the last part of it in that folder and in `textures` there, since exporters write the
// paths of the artist's machine. If it is nowhere, `path` is where it should have been.
bool find_sidecar(const char *owner, Word name, char path[OS_PATH_SIZE]);

#endif
