#include "gl/state.h"

#include "gl/opengl.h"

typedef struct {
    GLenum target, binding;
} BindPoint;

static const BindPoint TEXTURE_TARGETS[SAVED_TEXTURE_TARGETS] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
};

static const BindPoint BUFFER_TARGETS[SAVED_BUFFER_TARGETS] = {
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
};

// The first two are on by default.
static const GLenum SWITCHES[SAVED_SWITCHES] = {
    GL_DITHER,
    GL_MULTISAMPLE,
    GL_COLOR_LOGIC_OP,
    GL_CULL_FACE,
    GL_DEPTH_CLAMP,
    GL_DEPTH_TEST,
    GL_POLYGON_OFFSET_FILL,
    GL_POLYGON_SMOOTH,
    GL_PRIMITIVE_RESTART,
    GL_PRIMITIVE_RESTART_FIXED_INDEX,
    GL_PROGRAM_POINT_SIZE,
    GL_RASTERIZER_DISCARD,
    GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_ALPHA_TO_ONE,
    GL_SAMPLE_COVERAGE,
    GL_SAMPLE_MASK,
    GL_SAMPLE_SHADING,
    GL_LINE_SMOOTH,
    GL_CLIP_DISTANCE0,
    GL_CLIP_DISTANCE1,
    GL_CLIP_DISTANCE2,
    GL_CLIP_DISTANCE3,
    GL_CLIP_DISTANCE4,
    GL_CLIP_DISTANCE5,
    GL_CLIP_DISTANCE6,
    GL_CLIP_DISTANCE7,
};

// The first two are 4 by default.
static const GLenum PIXEL_STORES[SAVED_PIXEL_STORES] = {
    GL_PACK_ALIGNMENT,   GL_UNPACK_ALIGNMENT,  GL_PACK_ROW_LENGTH,     GL_PACK_SKIP_PIXELS,
    GL_PACK_SKIP_ROWS,   GL_PACK_SWAP_BYTES,   GL_UNPACK_ROW_LENGTH,   GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_SKIP_ROWS, GL_UNPACK_SWAP_BYTES, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES,
};

static const GLenum BLEND_FACTORS[4] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
                                        GL_BLEND_DST_ALPHA};

// ---- Saving ----

static void save_target(SavedTarget *target) {
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target->framebuffer);
    for (GLuint i = 0; i < SAVED_VIEWPORTS; i++) {
        glGetFloati_v(GL_VIEWPORT, i, target->viewports[i]);
        target->scissors[i] = glIsEnabledi(GL_SCISSOR_TEST, i);
    }
    glGetDoublev(GL_DEPTH_RANGE, target->depth_range);
    glGetIntegerv(GL_DEPTH_FUNC, &target->depth_function);
    if (GLAD_GL_ARB_clip_control) {
        glGetIntegerv(GL_CLIP_ORIGIN, &target->clip_origin);
        glGetIntegerv(GL_CLIP_DEPTH_MODE, &target->clip_depth);
    }
    target->has_stencil_test = glIsEnabled(GL_STENCIL_TEST);
    target->encodes_srgb = glIsEnabled(GL_FRAMEBUFFER_SRGB);
}

static SavedBlock save_block(GLuint index, GLenum binding, GLenum start, GLenum size) {
    SavedBlock block = {0};
    glGetIntegeri_v(binding, index, &block.buffer);
    glGetInteger64i_v(start, index, &block.start);
    glGetInteger64i_v(size, index, &block.size);
    return block;
}

static void save_bindings(GlState *state) {
    glGetIntegerv(GL_CURRENT_PROGRAM, &state->program);
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &state->vertex_array);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state->read_framebuffer);
    glGetIntegerv(GL_ACTIVE_TEXTURE, &state->active_unit);
    for (GLuint unit = 0; unit < SAVED_UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetIntegerv(GL_SAMPLER_BINDING, &state->samplers[unit]);
        for (int i = 0; i < SAVED_TEXTURE_TARGETS; i++) {
            glGetIntegerv(TEXTURE_TARGETS[i].binding, &state->textures[unit][i]);
        }
    }
    for (GLuint i = 0; i < SAVED_BLOCKS; i++) {
        state->storage_blocks[i] =
            save_block(i, GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                       GL_SHADER_STORAGE_BUFFER_SIZE);
        state->uniform_blocks[i] = save_block(i, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START,
                                              GL_UNIFORM_BUFFER_SIZE);
    }
    for (int i = 0; i < SAVED_BUFFER_TARGETS; i++) {
        glGetIntegerv(BUFFER_TARGETS[i].binding, &state->buffers[i]);
    }
}

static void save_settings(GlState *state) {
    for (GLuint i = 0; i < SAVED_DRAW_BUFFERS; i++) {
        SavedDrawBuffer *buffer = &state->draw_buffers[i];
        buffer->blends = glIsEnabledi(GL_BLEND, i);
        glGetBooleani_v(GL_COLOR_WRITEMASK, i, buffer->color_mask);
        for (size_t k = 0; k < COUNT_OF(BLEND_FACTORS); k++) {
            glGetIntegeri_v(BLEND_FACTORS[k], i, &buffer->factors[k]);
        }
        glGetIntegeri_v(GL_BLEND_EQUATION_RGB, i, &buffer->equations[0]);
        glGetIntegeri_v(GL_BLEND_EQUATION_ALPHA, i, &buffer->equations[1]);
    }
    for (int i = 0; i < SAVED_SWITCHES; i++) {
        state->switches[i] = glIsEnabled(SWITCHES[i]);
    }
    for (int i = 0; i < SAVED_PIXEL_STORES; i++) {
        glGetIntegerv(PIXEL_STORES[i], &state->pixel_stores[i]);
    }
    glGetBooleanv(GL_DEPTH_WRITEMASK, &state->depth_mask);
    glGetIntegerv(GL_FRONT_FACE, &state->front_face);
    glGetIntegerv(GL_CULL_FACE_MODE, &state->cull_face);
    glGetIntegerv(GL_POLYGON_MODE, state->polygon_mode);
}

// ---- Setting ----

static void set_target(const SavedTarget *target) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)target->framebuffer);
    glViewportArrayv(0, SAVED_VIEWPORTS, target->viewports[0]);
    for (GLuint i = 0; i < SAVED_VIEWPORTS; i++) {
        (target->scissors[i] ? glEnablei : glDisablei)(GL_SCISSOR_TEST, i);
    }
    glDepthRangeIndexed(0, target->depth_range[0], target->depth_range[1]);
    glDepthFunc((GLenum)target->depth_function);
    if (GLAD_GL_ARB_clip_control) {
        glClipControl((GLenum)target->clip_origin, (GLenum)target->clip_depth);
    }
    (target->has_stencil_test ? glEnable : glDisable)(GL_STENCIL_TEST);
    (target->encodes_srgb ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
}

// A step leaves objects of ours bound, which may since have been deleted.
static GLuint live(GLint name, PFNGLISBUFFERPROC exists) {
    return name && exists((GLuint)name) ? (GLuint)name : 0;
}

static void set_block(GLenum target, GLuint index, SavedBlock block) {
    GLuint buffer = live(block.buffer, glIsBuffer);
    if (buffer && block.size > 0) {
        glBindBufferRange(target, index, buffer, (GLintptr)block.start, (GLsizeiptr)block.size);
    } else {
        glBindBufferBase(target, index, buffer);
    }
}

static void set_bindings(const GlState *state) {
    glUseProgram(live(state->program, glIsProgram));
    glBindVertexArray((GLuint)state->vertex_array);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)state->read_framebuffer);
    for (GLuint unit = 0; unit < SAVED_UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindSampler(unit, (GLuint)state->samplers[unit]);
        for (int i = 0; i < SAVED_TEXTURE_TARGETS; i++) {
            glBindTexture(TEXTURE_TARGETS[i].target, live(state->textures[unit][i], glIsTexture));
        }
    }
    glActiveTexture((GLenum)state->active_unit);
    for (GLuint i = 0; i < SAVED_BLOCKS; i++) {
        set_block(GL_SHADER_STORAGE_BUFFER, i, state->storage_blocks[i]);
        set_block(GL_UNIFORM_BUFFER, i, state->uniform_blocks[i]);
    }
    for (int i = 0; i < SAVED_BUFFER_TARGETS; i++) {
        glBindBuffer(BUFFER_TARGETS[i].target, live(state->buffers[i], glIsBuffer));
    }
}

static void set_settings(const GlState *state) {
    for (GLuint i = 0; i < SAVED_DRAW_BUFFERS; i++) {
        const SavedDrawBuffer *buffer = &state->draw_buffers[i];
        const GLboolean *mask = buffer->color_mask;
        const GLint *factors = buffer->factors;
        (buffer->blends ? glEnablei : glDisablei)(GL_BLEND, i);
        glColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
        glBlendFuncSeparatei(i, (GLenum)factors[0], (GLenum)factors[1], (GLenum)factors[2],
                             (GLenum)factors[3]);
        glBlendEquationSeparatei(i, (GLenum)buffer->equations[0], (GLenum)buffer->equations[1]);
    }
    for (int i = 0; i < SAVED_SWITCHES; i++) {
        (state->switches[i] ? glEnable : glDisable)(SWITCHES[i]);
    }
    for (int i = 0; i < SAVED_PIXEL_STORES; i++) {
        glPixelStorei(PIXEL_STORES[i], state->pixel_stores[i]);
    }
    glDepthMask(state->depth_mask);
    glFrontFace((GLenum)state->front_face);
    glCullFace((GLenum)state->cull_face);
    glPolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_mode[0]);
}

void gl_state_restore(const GlState *saved) {
    set_target(&saved->target);
    set_bindings(saved);
    set_settings(saved);
}

void gl_state_enter(GlState *saved) {
    *saved = (GlState){0};
    save_target(&saved->target);
    save_bindings(saved);
    save_settings(saved);
    GlState defaults = {
        .target = {.depth_range = {0, 1},
                   .depth_function = GL_LESS,
                   .clip_origin = GL_LOWER_LEFT,
                   .clip_depth = GL_NEGATIVE_ONE_TO_ONE},
        .active_unit = GL_TEXTURE0,
        .switches = {GL_TRUE, GL_TRUE},
        .depth_mask = GL_TRUE,
        .pixel_stores = {4, 4},
        .front_face = GL_CCW,
        .cull_face = GL_BACK,
        .polygon_mode = {GL_FILL},
    };
    for (int i = 0; i < SAVED_DRAW_BUFFERS; i++) {
        defaults.draw_buffers[i] = (SavedDrawBuffer){GL_FALSE,
                                                     {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE},
                                                     {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
                                                     {GL_FUNC_ADD, GL_FUNC_ADD}};
    }
    gl_state_restore(&defaults);
}

void saved_target_bind(const SavedTarget *target) {
    set_target(target);
    for (GLuint i = 1; i < SAVED_DRAW_BUFFERS; i++) {
        glColorMaski(i, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    }
}

ExternalTarget gl_state_target(const GlState *saved) {
    const SavedTarget *target = &saved->target;
    bool greater_is_nearer =
        target->depth_function == GL_GREATER || target->depth_function == GL_GEQUAL;
    return (ExternalTarget){
        .canvas = {(int)target->viewports[0][2], (int)target->viewports[0][3], .external = target},
        .depth_from_zero = target->clip_depth == GL_ZERO_TO_ONE,
        .depth_is_reversed = greater_is_nearer != (target->depth_range[0] > target->depth_range[1]),
    };
}

bool gl_target_is_complete(void) {
    return glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

void gl_save_units(int textures[KEPT_UNITS]) {
    GLint active = 0;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLenum i = 0; i < KEPT_UNITS; i++) {
        glActiveTexture(GL_TEXTURE0 + FIRST_KEPT_UNIT + i);
        glGetIntegerv(GL_TEXTURE_BINDING_BUFFER, &textures[i]);
    }
    glActiveTexture((GLenum)active);
}

void gl_restore_units(const int textures[KEPT_UNITS]) {
    GLint active = 0;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLenum i = 0; i < KEPT_UNITS; i++) {
        glActiveTexture(GL_TEXTURE0 + FIRST_KEPT_UNIT + i);
        glBindTexture(GL_TEXTURE_BUFFER, (GLuint)textures[i]);
    }
    glActiveTexture((GLenum)active);
}
