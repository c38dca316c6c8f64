#include "render/post/postprocess.h"

#include <math.h>

// Texels across the picture's narrower side, so that a halo looks the same at any size.
static const double HALO_SIDE = 120;
static const double BLOOM_STRENGTH = 0.4;

// See glsl/render/post/bloom.frag and present.frag.
enum { AXIS_LOCATION = 1, STRENGTH_LOCATION = 1, ALPHA_LOCATION = 2 };

static bool blooms(const RenderContext *context) {
    return !context->effects.plain && context->has_water;
}

bool postprocess_create(PostProcess *postprocess, RenderContext *context, const char *defines,
                        ShoalError *error) {
    const char *screen = "render/fullscreen.vert";
    return program_load_graphics(&postprocess->present, context->device, screen,
                                 "render/post/present.frag", defines, error) &&
           (!blooms(context) || (program_load_graphics(&postprocess->glare, context->device, screen,
                                                       "render/post/glare.frag", defines, error) &&
                                 program_load_graphics(&postprocess->bloom, context->device, screen,
                                                       "render/post/bloom.frag", defines, error)));
}

void postprocess_destroy(PostProcess *postprocess) {
    program_destroy(&postprocess->glare);
    program_destroy(&postprocess->bloom);
    program_destroy(&postprocess->present);
    canvas_destroy(&postprocess->halos[0]);
    canvas_destroy(&postprocess->halos[1]);
}

bool postprocess_resize(PostProcess *postprocess, RenderContext *context, int width, int height,
                        ShoalError *error) {
    double scale = fmin(HALO_SIDE / fmin(width, height), 1);
    CanvasPlan plan = {(int)ceil(width * scale), (int)ceil(height * scale),
                       .color_format = GL_RGBA16F};
    bool ok = true;
    for (int i = 0; ok && i < 2 && blooms(context); i++) {
        canvas_destroy(&postprocess->halos[i]);
        ok = canvas_create(&postprocess->halos[i], context->device, plan, error);
    }
    return ok;
}

static void bloom(PostProcess *postprocess, RenderContext *context) {
    canvas_bind(&postprocess->halos[0]);
    draw_fullscreen(context, pass_begin(context->device, &postprocess->glare, NULL, 0));
    for (int axis = 0; axis < 2; axis++) {
        texture_bind(&postprocess->halos[axis].color, UNIT_BLOOM);
        canvas_bind(&postprocess->halos[!axis]);
        Pass pass = pass_begin(context->device, &postprocess->bloom, NULL, 0);
        glUniform2f(AXIS_LOCATION, (float)!axis, (float)axis);
        draw_fullscreen(context, pass);
    }
    texture_bind(&postprocess->halos[0].color, UNIT_BLOOM);
}

void postprocess_present(PostProcess *postprocess, RenderContext *context, const Texture *solids,
                         const Canvas *target, bool has_alpha) {
    const SceneRender *render = &context->shown->render;
    texture_bind(solids, UNIT_COLOR);
    if (blooms(context)) {
        bloom(postprocess, context);
    }
    canvas_bind(target);
    Pass pass = pass_begin(context->device, &postprocess->present, NULL, 0);
    if (blooms(context)) {
        // A false color must stay as its legend shows it.
        double strength = render->color_by == COLORING_SKIN ? BLOOM_STRENGTH * render->bloom : 0;
        glUniform1f(STRENGTH_LOCATION, (float)strength);
    }
    if (!context->has_water) {
        glUniform1i(ALPHA_LOCATION, has_alpha);
    }
    draw_fullscreen(context, pass);
}
