// A species' shape at every level of detail: a built-in body, or the user's own mesh.
#ifndef SHOAL_RENDER_FISH_LOD_MESH_H
#define SHOAL_RENDER_FISH_LOD_MESH_H

#include "render/geometry.h"
#include "scene/scene.h"

#include "glsl/render/layout.h"

typedef struct {
    Geometry geometry;
    DrawArgs draws[MESH_LODS]; // with no instances
    float3 areas;              // as in SpeciesDraw
    float reach;
} LodMesh;

// With no species, a sphere. Call geometry_destroy even after a failure.
bool lod_mesh_create(LodMesh *lod_mesh, GlDevice *device, const SceneSpecies *species,
                     ShoalError *error);

#endif
