// What each value of `quality` sets.
#ifndef SHOAL_RENDER_QUALITY_H
#define SHOAL_RENDER_QUALITY_H

#include "gl/texture.h"
#include "scene/scene.h"

#include "glsl/render/layout.h"

typedef struct {
    uint32_t samples;
    bool plain;                  // fish are lit by vertex, and rocks and waves have less grain
    float min_pixels[MESH_LODS]; // the least length of a fish for each LOD; less is a splat
    int backdrop_divisor;        // the backdrop is this many times smaller than the picture
    int shaft_steps;
    int ripple_side, photon_side;
    int shade_side, shadow_side;
    int speck_count;
    int rock_divisions;      // along each side of a sphere, box or capsule
    uint32_t rock_triangles; // of a mesh or heightmap
    uint32_t max_plants;     // on all obstacles
} QualitySettings;

static inline Mipmaps quality_mipmaps(const QualitySettings *settings) {
    return settings->plain ? MIPMAPS_NEAREST : MIPMAPS_LINEAR;
}

// What `auto` means in a window.
Quality quality_for(const GlDevice *device);

// The settings are reduced to the device's limits. `quality` must not be auto.
QualitySettings quality_settings(Quality quality, const GlDevice *device);

#endif
