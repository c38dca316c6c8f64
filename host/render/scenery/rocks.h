// Draws the obstacles, which the renderer calls rocks, with their plants and their shadows.
#pragma once

#include "render/scenery/flora.h"

typedef struct {
    Geometry geometry;
    uint32_t first_plant, plant_count;
    DrawMesh draw_mesh;      // kept for a sphere, box or capsule, which timed keys can reshape
    double dimensions[5];    // the radius, length and size that the mesh has now
    bool is_reshaped;        // if so, its plants no longer fit it and are not drawn
    float reach;             // m, from its center
    const Texture *textures; // NULL unless its mesh has materials
} RockModel;

typedef struct {
    RockModel models[MAX_OBSTACLES];
    Texture textures[MAX_OBSTACLES]; // by baked SDF
    Plant *plants;                   // of one obstacle after another
    uint32_t plant_count;
    Flora flora;
    Buffer records;
    Texture grain, sea_fan;
} Rocks;

// Start from a zeroed one, and call rocks_destroy even after a failure.
bool rocks_create(Rocks *rocks, RenderContext *context, ShoalError *error);
void rocks_destroy(Rocks *rocks);

// A frame calls these in this order. The first also sets the shadow's bounds in `context->env`, and
// the second fills `context->shadow_map`.
void rocks_pose(Rocks *rocks, RenderContext *context);
void rocks_cast_shadows(Rocks *rocks, RenderContext *context);
void rocks_draw(Rocks *rocks, RenderContext *context);
