// Drawing the fish. The GPU culls them, picks each one's level of detail and fills in the draws.
#ifndef SHOAL_RENDER_SCHOOL_H
#define SHOAL_RENDER_SCHOOL_H

#include "gl/readback.h"
#include "gl/scan.h"
#include "render/context.h"
#include "render/lod_mesh.h"
#include "render/renderer.h"

typedef struct {
    Program cull, muster, mesh, splat, blend, aim;
    Figure figures[MAX_SPECIES], ball;
    Texture skins[MAX_SPECIES];
    Breed breeds[MAX_SPECIES];
    Buffer ids, roster, instances, splats, orders, hit;
    Readback hit_readback;
    Scan counters;
    Buffer blots;
    int blot_side;
} School;

// Start from a zeroed one, and call school_destroy even after a failure. Creates `studio->breeds`.
bool school_create(School *school, Studio *studio, ShoalError *error);
void school_destroy(School *school);
void school_resize(School *school, Studio *studio, int width, int height);

// In a frame's order. The last reads the depth of all that is solid, on UNIT_DEPTH.
void school_cull(School *school, Studio *studio);
void school_draw_meshes(School *school, Studio *studio);
void school_splat(School *school, Studio *studio);
void school_blend(School *school, Studio *studio);

// How many fish the last frame drew in each mesh tier, and then as splats. This waits for the GPU.
void school_census(School *school, Studio *studio, uint64_t counts[MESH_TIERS + 1]);

// See renderer_aim.
void school_aim(School *school, Studio *studio, const float point[2]);
bool school_collect_hit(School *school, Hit *hit);

#endif
