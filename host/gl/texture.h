// Textures of a fixed size, and canvases to draw into. No shader stores to a texture, so textures
// need no barriers.
#pragma once

#include "gl/buffer.h"

// Whether a texture has mipmaps, and whether a lookup takes the nearest one or blends two.
typedef enum { MIPMAPS_NONE, MIPMAPS_NEAREST, MIPMAPS_LINEAR } Mipmaps;

// Every texture is filtered linearly.
typedef struct {
    TexelFormat format;
    int width, height;
    int depth;        // 0 unless it is a 3D texture
    int layers;       // 0 unless it is an array of 2D textures
    uint32_t samples; // 0 means 1
    bool repeats;     // or else coordinates are clamped
    Mipmaps mipmaps;
    // If it is loaded, this program draws a 2D texture's mipmaps in the driver's stead. llvmpipe
    // caches no shader of its own, and would compile some for each format at every start.
    const struct Program *mipmapper;
    int min_width;            // if set, lookups skip the mipmaps that are narrower than this
    bool is_shadow_map;       // lookups compare depths, and find no occluder beyond the edge
    const void *texels;       // NULL leaves the contents undefined
    TexelFormat texel_format; // of `texels`, if it is not `format`
} TextureDesc;

typedef struct {
    uint32_t id, target;
    TextureDesc desc;
} Texture;

Texture texture_create(TextureDesc desc);
void texture_destroy(Texture *texture);

// Replaces all texels with a buffer's, which are in the texture's format, and rebuilds the mipmaps.
void texture_copy_buffer(GlDevice *device, const Texture *texture, Buffer *from);

// Between two 2D textures of the same size and format.
void texture_copy(const Texture *to, const Texture *from);

// ---- Canvases: the targets of draws, which later passes can sample ----

typedef struct {
    int width, height;
    TexelFormat color_format; // FORMAT_NONE for depth alone
    bool has_depth, is_shadow_map;
    uint32_t samples;
} CanvasDesc;

typedef struct {
    int width, height;
    uint32_t framebuffer;
    Texture color, depth;
    const struct SavedTarget *external; // set if another program owns it: see gl/state.h
} Canvas;

// Call canvas_destroy even after a failure.
bool canvas_create(Canvas *canvas, GlDevice *device, CanvasDesc desc, ShoalError *error);
void canvas_destroy(Canvas *canvas);

// Fills it with `color` and the farthest depth. A NULL canvas is the window, and a NULL color is
// transparent black.
void canvas_clear(const Canvas *canvas, const float *color);

// Stretches it over the rectangle of the window whose lower left corner is (x, y).
void canvas_show(const Canvas *canvas, int x, int y, int width, int height);

// These three read a canvas that has one sample a pixel, and wait for the GPU.
// Returns 8-bit RGB, top row first, for free().
uint8_t *canvas_read(const Canvas *canvas, GlDevice *device, ShoalError *error);
// The same into the caller's memory, with 3 channels or with alpha as a fourth.
bool canvas_read_into(const Canvas *canvas, GlDevice *device, int channels, uint8_t *pixels,
                      ShoalError *error);
// RGBA, bottom row first. A failure shows in the next gl_device_check.
void canvas_read_floats(const Canvas *canvas, float *pixels);
