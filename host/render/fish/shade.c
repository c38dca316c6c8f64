#include "render/fish/shade.h"

bool shade_create(Shade *shade, RenderContext *context, ShoalError *error) {
    int side = context->effects.shade_side;
    size_t bytes = sizeof(float) * (size_t)side * (size_t)side * (size_t)side;
    shade->covers = buffer_create(context->device, "covers", bytes, NULL);
    shade->depths = buffer_create(context->device, "optical depths", bytes, NULL);
    shade->texture = texture_create((TexturePlan){GL_R32F, side, side, .depth = side});
    buffer_clear(context->device, &shade->covers);
    return program_load_compute(&shade->density, context->device, "render/fish/density.comp",
                                context->defines, error) &&
           program_load_compute(&shade->shade, context->device, "render/fish/shade.comp",
                                context->defines, error);
}

void shade_destroy(Shade *shade) {
    program_destroy(&shade->density);
    program_destroy(&shade->shade);
    buffer_destroy(&shade->covers);
    buffer_destroy(&shade->depths);
    texture_destroy(&shade->texture);
}

void shade_cast(Shade *shade, RenderContext *context) {
    dispatch_for_fish(context, PASS_BEGIN(context->device, &shade->density, FISH_USES(context),
                                          {"Covers", &shade->covers, ACCESS_WRITE}));
    Pass pass = PASS_BEGIN(context->device, &shade->shade, {"Covers", &shade->covers, ACCESS_WRITE},
                           {"Depths", &shade->depths, ACCESS_WRITE});
    pass_dispatch(pass, 0, (uint32_t)(context->effects.shade_side * context->effects.shade_side));
    pass_end(pass);
    texture_copy(&shade->texture, GL_RED, GL_FLOAT, context->device, &shade->depths);
    texture_bind(&shade->texture, UNIT_SHADE);
}
