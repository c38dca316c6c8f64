// What Shoal draws of a glTF material: its base color, and the holes in it.
#ifndef SHOAL_MESH_READ_GLTF_SURFACE_H
#define SHOAL_MESH_READ_GLTF_SURFACE_H

#include "mesh/read/gltf/accessor.h"

typedef struct {
    Material material;
    double factor[4]; // linear
    Accessor colors, places;
    double mapping[2][3]; // from (u, v, 1) to a place in the texture
} Surface;

// Whatever is wrong with it is only a warning.
Surface gltf_surface(Gltf *gltf, const cJSON *primitive, uint32_t vertex_count);

void surface_paint(const Surface *surface, uint32_t vertex, FaceCorner *corner);

#endif
