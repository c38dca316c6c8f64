#include "render/post/antialias.h"

// Colors with straight alpha cannot be filtered.
bool antialias_create(Antialias *antialias, RenderContext *context, ShoalError *error) {
    return context->effects.samples > 1 || !context->has_water ||
           program_load_graphics(&antialias->program, context->device, "render/post/antialias.vert",
                                 "render/post/antialias.frag", context->defines, error);
}

void antialias_destroy(Antialias *antialias) {
    program_destroy(&antialias->program);
    canvas_destroy(&antialias->copy);
}

bool antialias_resize(Antialias *antialias, RenderContext *context, int width, int height,
                      ShoalError *error) {
    canvas_destroy(&antialias->copy);
    return !antialias->program.name ||
           canvas_create(&antialias->copy, context->device,
                         (CanvasPlan){width, height, .color_format = GL_RGBA8}, error);
}

void antialias_draw(Antialias *antialias, RenderContext *context, const Canvas *picture) {
    if (!antialias->program.name) {
        return;
    }
    glCopyImageSubData(picture->color.name, GL_TEXTURE_2D, 0, 0, 0, 0, antialias->copy.color.name,
                       GL_TEXTURE_2D, 0, 0, 0, 0, picture->width, picture->height, 1);
    texture_bind(&antialias->copy.color, UNIT_COLOR);
    Pass pass = PASS_BEGIN(context->device, &antialias->program, FRAME_USES(context));
    glBindVertexArray(context->empty_array);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDrawArrays(GL_POINTS, 0,
                 ((picture->width + OUTLINE_TILE - 1) / OUTLINE_TILE) *
                     ((picture->height + OUTLINE_TILE - 1) / OUTLINE_TILE));
    glDisable(GL_PROGRAM_POINT_SIZE);
    pass_end(pass);
}
