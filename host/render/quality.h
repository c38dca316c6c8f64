// What each setting of `quality` spends.
#ifndef SHOAL_RENDER_QUALITY_H
#define SHOAL_RENDER_QUALITY_H

#include "gl/texture.h"
#include "scene/scene.h"

#include "glsl/render/layout.h"

typedef struct {
    uint32_t samples;
    bool plain;                  // fish are lit by vertex, and rocks and waves have less grain
    float min_pixels[MESH_LODS]; // of a fish's length; below the first it is a splat
    int backdrop_divisor;        // of the picture's size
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

// The qualities to try in turn, since a driver may reject the shaders of one: `wanted`, which is
// not auto, then those below it, then those above. After the last comes QUALITY_AUTO.
Quality quality_after(Quality tried, Quality wanted);

// Within the device's limits. `quality` is not auto.
QualitySettings quality_settings(Quality quality, const GlDevice *device);

#endif
