// Drawing in a context that is not ours: its state is saved, set to OpenGL's defaults, and put
// back.
#ifndef SHOAL_GL_STATE_H
#define SHOAL_GL_STATE_H

#include <glad/gl.h>

#include <stdbool.h>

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
    GLint buffer;
    GLint64 start, size;
} SavedBlock;

typedef struct {
    GLboolean blends, color_mask[4];
    GLint factors[4], equations[2];
} SavedDrawBuffer;

// Where a draw goes, and what of it is kept.
typedef struct {
    GLint framebuffer;
    GLfloat viewports[SAVED_VIEWPORTS][4];
    GLboolean scissors[SAVED_VIEWPORTS];
    GLdouble depth_range[2];
    GLint depth_function, clip_origin, clip_depth;
    GLboolean has_stencil_test, encodes_srgb;
} GlTarget;

typedef struct {
    GlTarget target;
    GLint program, vertex_array, read_framebuffer, active_unit;
    GLint textures[SAVED_UNITS][SAVED_TEXTURE_TARGETS], samplers[SAVED_UNITS];
    GLint buffers[SAVED_BUFFER_TARGETS];
    SavedBlock storage_blocks[SAVED_BLOCKS], uniform_blocks[SAVED_BLOCKS];
    SavedDrawBuffer draw_buffers[SAVED_DRAW_BUFFERS];
    GLboolean switches[SAVED_SWITCHES], depth_mask;
    GLint pixel_stores[SAVED_PIXEL_STORES];
    GLint front_face, cull_face, polygon_mode[2];
    GLfloat clear_color[4];
    GLdouble clear_depth;
} GlState;

// Saves all that a renderer changes or relies on, and then gives that its defaults.
void gl_state_enter(GlState *saved);
void gl_state_restore(const GlState *saved);

// Draws to a saved target from now on, in its first color buffer alone.
void gl_target_use(const GlTarget *target);

#endif
