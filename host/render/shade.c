#include "render/shade.h"

bool shade_create(Shade *shade, Studio *studio, ShoalError *error) {
    int side = studio->effects.shade_side;
    size_t bytes = sizeof(float) * (size_t)side * (size_t)side * (size_t)side;
    shade->covers = buffer_create(studio->device, "covers", bytes, NULL);
    shade->depths = buffer_create(studio->device, "optical depths", bytes, NULL);
    shade->texture = texture_create((TexturePlan){GL_R32F, side, side, .depth = side});
    buffer_clear(studio->device, &shade->covers);
    return program_load_compute(&shade->crowd, studio->device, "render/density.comp",
                                studio->defines, error) &&
           program_load_compute(&shade->shade, studio->device, "render/shade.comp", studio->defines,
                                error);
}

void shade_destroy(Shade *shade) {
    program_destroy(&shade->crowd);
    program_destroy(&shade->shade);
    buffer_destroy(&shade->covers);
    buffer_destroy(&shade->depths);
    texture_destroy(&shade->texture);
}

void shade_cast(Shade *shade, Studio *studio) {
    studio_for_fish(studio, PASS_BEGIN(studio->device, &shade->crowd, FISH_USES(studio),
                                       {"Covers", &shade->covers, ACCESS_WRITE}));
    Pass pass = PASS_BEGIN(studio->device, &shade->shade, {"Covers", &shade->covers, ACCESS_WRITE},
                           {"Depths", &shade->depths, ACCESS_WRITE});
    pass_dispatch(pass, 0, (uint32_t)(studio->effects.shade_side * studio->effects.shade_side));
    pass_end(pass);
    texture_copy(&shade->texture, GL_RED, GL_FLOAT, studio->device, &shade->depths);
    texture_bind(&shade->texture, UNIT_SHADE);
}
