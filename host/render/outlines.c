#include "render/outlines.h"

// Colors with straight alpha cannot be filtered.
bool outlines_create(Outlines *outlines, RenderContext *context, ShoalError *error) {
    return context->effects.samples > 1 || !context->has_water ||
           program_load_graphics(&outlines->program, context->device, "render/outlines.vert",
                                 "render/outlines.frag", context->defines, error);
}

void outlines_destroy(Outlines *outlines) {
    program_destroy(&outlines->program);
    canvas_destroy(&outlines->copy);
}

bool outlines_resize(Outlines *outlines, RenderContext *context, int width, int height,
                     ShoalError *error) {
    canvas_destroy(&outlines->copy);
    return !outlines->program.name ||
           canvas_create(&outlines->copy, context->device,
                         (CanvasPlan){width, height, .color_format = GL_RGBA8}, error);
}

void outlines_smooth(Outlines *outlines, RenderContext *context, const Canvas *picture) {
    if (!outlines->program.name) {
        return;
    }
    glCopyImageSubData(picture->color.name, GL_TEXTURE_2D, 0, 0, 0, 0, outlines->copy.color.name,
                       GL_TEXTURE_2D, 0, 0, 0, 0, picture->width, picture->height, 1);
    texture_bind(&outlines->copy.color, UNIT_COLOR);
    Pass pass = PASS_BEGIN(context->device, &outlines->program, FRAME_USES(context));
    glBindVertexArray(context->empty_array);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDrawArrays(GL_POINTS, 0,
                 ((picture->width + OUTLINE_TILE - 1) / OUTLINE_TILE) *
                     ((picture->height + OUTLINE_TILE - 1) / OUTLINE_TILE));
    glDisable(GL_PROGRAM_POINT_SIZE);
    pass_end(pass);
}
