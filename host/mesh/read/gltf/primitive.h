// The triangles of one part of a glTF mesh.
#ifndef SHOAL_MESH_READ_GLTF_PRIMITIVE_H
#define SHOAL_MESH_READ_GLTF_PRIMITIVE_H

#include "mesh/read/gltf/pose.h"

uint32_t gltf_count_triangles(Gltf *gltf, const cJSON *primitive);

// Gives the builder those of every instance, morphed by the weights that the node or the mesh has.
void gltf_add_triangles(Gltf *gltf, const cJSON *primitive, const cJSON *mesh, const Pose *pose);

#endif
