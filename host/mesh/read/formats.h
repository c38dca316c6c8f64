// Each gives the builder the faces of its file.
#ifndef SHOAL_MESH_READ_FORMATS_H
#define SHOAL_MESH_READ_FORMATS_H

#include "mesh/read/builder.h"

bool gltf_read(MeshBuilder *builder); // as text or as GLB
bool obj_read(MeshBuilder *builder);
bool ply_read(MeshBuilder *builder);
bool stl_read(MeshBuilder *builder);

#endif
