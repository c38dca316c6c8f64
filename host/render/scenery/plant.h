// One coral, sponge, sea fan, heap of rubble or tuft of grass, as triangles.
#pragma once

#include "body/draw_mesh.h"

#include "glsl/model/portable.h"

typedef enum {
    PLANT_BRAIN,
    PLANT_BOULDER,
    PLANT_RUBBLE,
    PLANT_TABLE,
    PLANT_SPONGE,
    PLANT_FAN,
    PLANT_STAGHORN,
    PLANT_FINGERS,
    PLANT_GRASS,
    PLANT_KINDS
} PlantKind;

typedef struct {
    PlantKind kind;
    float3 root, direction; // where it stands, and the direction in which it grows
    float size;             // m
    uint32_t bits;          // random, so that no two plants are alike
    uint32_t hue;           // picks one of its kind's colors
} Plant;

// The most vertices that a plant has. It has up to twice as many triangles.
uint32_t plant_vertices(PlantKind kind);

// The radius within which nothing else can grow, in units of the plant's size.
float plant_footprint(PlantKind kind);

// Adds the plant to the mesh. A vertex's `coarse` is its color, and its first `texcoord` is how far
// it sways, in meters. Its `detail` is a PATTERN_... of glsl/render/layout.h, and a place in that
// pattern. All plants of one kind have the same triangles between their vertices.
void plant_grow(DrawMesh *flora, Plant plant);

enum { SEA_FAN_WIDTH = 512, SEA_FAN_HEIGHT = 300 };

// The sea fan texture, for free(). A texel has two floats: the share of it that twigs cover, and
// the share that a thick rib covers. The root is in the middle of the first row.
float *sea_fan_texels(ShoalError *error);
