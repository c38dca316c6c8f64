// Drawing the fish. The GPU culls them, picks each one's level of detail and fills in the draws.
#ifndef SHOAL_RENDER_FISH_SCHOOL_H
#define SHOAL_RENDER_FISH_SCHOOL_H

#include "gl/readback.h"
#include "gl/scan.h"
#include "render/context.h"
#include "render/fish/lod_mesh.h"
#include "render/fish/splats.h"
#include "render/renderer.h"

// Meshes are posed and drawn in rounds. A round's MeshInstances fit the smallest storage block that
// OpenGL allows, or in a larger school they take 8 bytes a fish.
enum { MIN_ROUND_MESHES = 1 << 18, MAX_ROUNDS = 8 };

typedef struct {
    Program cull, compact, pose, mesh, pick;
    Program painted_mesh; // with materials; loaded only if a species wears any
    LodMesh lod_meshes[MAX_SPECIES], ball;
    Texture skins[MAX_SPECIES];
    Texture reliefs[MAX_SPECIES];                       // where fish are lit by pixel
    Texture textures[MAX_SPECIES], flanks[MAX_SPECIES]; // only of those that wear materials
    SpeciesDraw species_draws[MAX_SPECIES];
    Buffer ids, visible, instances, posed, draw_commands, hit;
    uint32_t rounds, round_size; // `posed` holds the meshes of one round
    Readback hit_readback;
    Scan counters;
    Splats splats;
} School;

// Start from a zeroed one, and call school_destroy even after a failure. Creates
// `context->species_draws`.
bool school_create(School *school, RenderContext *context, ShoalError *error);
void school_destroy(School *school);
// After fish were added or removed.
bool school_recount(School *school, RenderContext *context, ShoalError *error);

// In a frame's order. The last reads the depth of all that is solid, on UNIT_DEPTH.
void school_cull(School *school, RenderContext *context);
void school_draw_meshes(School *school, RenderContext *context);
void school_splat(School *school, RenderContext *context);

// How many fish the last frame drew in each mesh LOD, and then as splats. This waits for the GPU.
void school_count_drawn(School *school, RenderContext *context, uint64_t counts[MESH_LODS + 1]);

// See renderer_pick.
void school_pick(School *school, RenderContext *context, const float point[2]);
bool school_collect_hit(School *school, Hit *hit);

#endif
