#include "render/post/accumulate.h"

#include <stdio.h>

// See glsl/render/post/accumulate.frag.
enum { SHARE_LOCATION = 1 };

static bool load(Program *program, const RenderContext *context, const char *fragment,
                 ShoalError *error) {
    return program->name ||
           program_load_graphics(program, context->device, "render/fullscreen.vert", fragment,
                                 context->defines, error);
}

bool exposure_add(Exposure *exposure, RenderContext *context, const Canvas *solids,
                  const Canvas *sum, float share, ShoalError *error) {
    if (!load(&exposure->expose, context, "render/post/accumulate.frag", error)) {
        return false;
    }
    texture_bind(&solids->color, UNIT_COLOR);
    canvas_bind(sum);
    Pass pass = PASS_BEGIN(context->device, &exposure->expose, FRAME_USES(context));
    glUniform1f(SHARE_LOCATION, share);
    draw_fullscreen(context, pass);
    return true;
}

bool exposure_present(Exposure *exposure, RenderContext *context, const Canvas *sum,
                      const Canvas *target, ShoalError *error) {
    PostProcess *postprocess = &exposure->postprocess;
    char defines[sizeof context->defines + 32];
    snprintf(defines, sizeof defines, "%s#undef SAMPLES\n", context->defines);
    if (!postprocess->present.name && !postprocess_create(postprocess, context, defines, error)) {
        return false;
    }
    if (exposure->width != sum->width || exposure->height != sum->height) {
        if (!postprocess_resize(postprocess, context, sum->width, sum->height, error)) {
            return false;
        }
        exposure->width = sum->width;
        exposure->height = sum->height;
    }
    postprocess_present(postprocess, context, &sum->color, target, true);
    return true;
}

bool exposure_measure(Exposure *exposure, RenderContext *context, const Canvas *solids,
                      Splats *splats, const Canvas *distances, ShoalError *error) {
    if (!load(&exposure->distance, context, "render/post/distance.frag", error)) {
        return false;
    }
    texture_bind(&solids->color, UNIT_COLOR);
    canvas_bind(distances);
    Pass pass = PASS_BEGIN(context->device, &exposure->distance, FRAME_USES(context),
                           {"SplatDepths", &splats->depths, ACCESS_WRITE});
    draw_fullscreen(context, pass);
    return true;
}

void exposure_destroy(Exposure *exposure) {
    program_destroy(&exposure->expose);
    program_destroy(&exposure->distance);
    postprocess_destroy(&exposure->postprocess);
}
