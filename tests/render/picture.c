#include "picture.h"

#include <stdlib.h>
#include <string.h>

Rendering rendering_of(Trial trial, Quality quality) {
    if (!trial.world) {
        trial_start(&trial, test_options(BACKEND_GPU));
    }
    Rendering rendering = {.trial = trial,
                           .renderer =
                               renderer_create(trial.world, test_device(), quality, &test_error),
                           .picture = allocate(1, sizeof(Picture), &test_error)};
    MUST(rendering.renderer && rendering.picture &&
         canvas_create(&rendering.canvas, test_device(),
                       (CanvasDesc){SIDE, SIDE, .color_format = FORMAT_RGBA8}, &test_error));
    return rendering;
}

const Picture *rendering_draw(Rendering *rendering, Frame frame) {
    MUST(renderer_draw(rendering->renderer, &rendering->canvas, frame, &test_error));
    uint8_t *pixels = canvas_read(&rendering->canvas, test_device(), &test_error);
    MUST(pixels);
    Picture *picture = rendering->picture;
    memcpy(picture->pixels, pixels, sizeof picture->pixels);
    free(pixels);
    renderer_count_drawn(rendering->renderer, picture->lods);
    picture->drawn = 0;
    for (size_t i = 0; i < COUNT_OF(picture->lods); i++) {
        picture->drawn += picture->lods[i];
    }
    return picture;
}

void rendering_free(Rendering *rendering) {
    free(rendering->picture);
    canvas_destroy(&rendering->canvas);
    renderer_destroy(rendering->renderer);
    trial_free(&rendering->trial);
}

Vec middle_of(const Picture *picture, bool (*chosen)(const uint8_t *pixel)) {
    Vec sum = VEC_ZERO;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            if (chosen(picture->pixels[row][column])) {
                sum = vec_add(sum, (Vec){column + 0.5 - SIDE / 2.0, SIDE / 2.0 - row - 0.5, 1});
            }
        }
    }
    return (Vec){sum.x / sum.z, sum.y / sum.z, sum.z};
}

double total_light(const Picture *picture, int channel) {
    double total = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const uint8_t *pixel = picture->pixels[i / SIDE][i % SIDE];
        total += pow(pixel[channel] / 255.0, 2.2);
    }
    return total;
}

bool is_lit(const uint8_t *pixel) {
    return pixel[0] + pixel[1] + pixel[2] > 12;
}

bool is_red(const uint8_t *pixel) {
    return pixel[0] > 2 * pixel[1] && pixel[0] > 2 * pixel[2];
}

bool is_green(const uint8_t *pixel) {
    return pixel[1] > 2 * pixel[0] && pixel[1] > 2 * pixel[2];
}
