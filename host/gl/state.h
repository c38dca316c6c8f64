// Sharing a context with another program, whose state must survive our work. Only state.c reads
// the fields of the Saved structs and of GlState.
#pragma once

#include "gl/texture.h"

enum {
    SAVED_UNITS = 16,
    SAVED_TEXTURE_TARGETS = 5,
    SAVED_BUFFER_TARGETS = 8,
    SAVED_BLOCKS = 8,
    SAVED_VIEWPORTS = 16,
    SAVED_DRAW_BUFFERS = 8,
    SAVED_SWITCHES = 26,
    SAVED_PIXEL_STORES = 12,
};

typedef struct {
    int buffer;
    int64_t start, size;
} SavedBlock;

typedef struct {
    uint8_t blends, color_mask[4];
    int factors[4], equations[2];
} SavedDrawBuffer;

// Where a draw goes, and what of it is kept.
typedef struct SavedTarget {
    int framebuffer;
    float viewports[SAVED_VIEWPORTS][4];
    uint8_t scissors[SAVED_VIEWPORTS];
    double depth_range[2];
    int depth_function, clip_origin, clip_depth;
    uint8_t has_stencil_test, encodes_srgb;
} SavedTarget;

typedef struct {
    SavedTarget target;
    int program, vertex_array, read_framebuffer, active_unit;
    int textures[SAVED_UNITS][SAVED_TEXTURE_TARGETS], samplers[SAVED_UNITS];
    int buffers[SAVED_BUFFER_TARGETS];
    SavedBlock storage_blocks[SAVED_BLOCKS], uniform_blocks[SAVED_BLOCKS];
    SavedDrawBuffer draw_buffers[SAVED_DRAW_BUFFERS];
    uint8_t switches[SAVED_SWITCHES], depth_mask;
    int pixel_stores[SAVED_PIXEL_STORES];
    int front_face, cull_face, polygon_mode[2];
} GlState;

// Saves all the state that drawing changes or relies on, and sets it to OpenGL's defaults.
void gl_state_enter(GlState *saved);
void gl_state_restore(const GlState *saved);

// What the other program was drawing to, and its conventions for depth.
typedef struct {
    Canvas canvas;        // as large as the viewport; it borrows the GlState
    bool depth_from_zero; // in clip space, and not from -1
    bool depth_is_reversed;
} ExternalTarget;

ExternalTarget gl_state_target(const GlState *saved);

// Whether the framebuffer that the other program has bound can be drawn to.
bool gl_target_is_complete(void);

// A step uses two texture units beyond those that shoal.h says it changes, so these two functions
// put them back.
enum { FIRST_KEPT_UNIT = 5, KEPT_UNITS = 2 };
void gl_save_units(int textures[KEPT_UNITS]);
void gl_restore_units(const int textures[KEPT_UNITS]);
