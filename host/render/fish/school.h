// Drawing the fish. The GPU culls them, picks each one's level of detail and fills in the draws.
#ifndef SHOAL_RENDER_FISH_SCHOOL_H
#define SHOAL_RENDER_FISH_SCHOOL_H

#include "gl/scan.h"
#include "render/fish/lod_mesh.h"
#include "render/fish/skin.h"
#include "render/fish/splats.h"
#include "render/renderer.h"

// Meshes are posed and drawn in rounds. A round's MeshInstances fit the smallest storage block that
// OpenGL allows, or in a larger school they take 8 bytes a fish.
enum { MIN_ROUND_MESHES = 1 << 18, MAX_ROUNDS = 8 };

typedef struct {
    LodMesh lod_meshes[MAX_SPECIES], ball;
    SpeciesTextures textures[MAX_SPECIES];
    SpeciesDraw species_draws[MAX_SPECIES];
    Buffer ids, visible, instances, posed, draw_commands, hit;
    uint32_t rounds, round_size;   // `posed` holds the meshes of one round
    Buffer covers, optical_depths; // by voxel of the shade
    Readback hit_readback;
    Scan counters;
    Splats splats;
} School;

// Start from a zeroed one, and call school_destroy even after a failure. It also creates the
// context's `species_draws` and `shade`.
bool school_create(School *school, RenderContext *context, ShoalError *error);
void school_destroy(School *school);
// After fish were added or removed.
bool school_recount(School *school, RenderContext *context, ShoalError *error);

// In a frame's order. school_shade fills `context->shade` with the school's shadow on itself and on
// all below it. school_splat needs the depths of everything solid.
void school_cull(School *school, RenderContext *context);
void school_shade(School *school, RenderContext *context);
void school_draw_meshes(School *school, RenderContext *context);
void school_splat(School *school, RenderContext *context);

// How many fish the last frame drew in each mesh LOD, and then as splats. This waits for the GPU.
void school_count_drawn(School *school, RenderContext *context, uint64_t counts[MESH_LODS + 1]);

// See renderer_pick.
void school_pick(School *school, RenderContext *context, const float point[2]);
bool school_collect_hit(School *school, Hit *hit);

#endif
