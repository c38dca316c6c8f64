#include "render/post/downsample.h"

#include "body/paint.h"

#include <math.h>
#include <stddef.h>

enum { LEVELS = 256 };

// The level whose light is nearest, as the eye judges it.
static uint8_t level_of(const float borders[LEVELS], float light) {
    int level = 0;
    for (int step = LEVELS / 2; step > 0; step /= 2) {
        level += light >= borders[level + step] ? step : 0;
    }
    return (uint8_t)level;
}

// Adds its light, weighted by its alpha, and that weight.
static void add_pixel(float sums[4], const float lights[LEVELS], const uint8_t *pixel,
                      int channels) {
    float alpha = channels > 3 ? (float)pixel[3] : 1;
    for (int channel = 0; channel < 3; channel++) {
        sums[channel] += alpha * lights[pixel[channel]];
    }
    sums[3] += alpha;
}

void downsample_picture(uint8_t *pixels, int width, int height, int channels, int factor) {
    float lights[LEVELS];
    float borders[LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        lights[level] = (float)srgb_to_linear(level / 255.0);
        borders[level] = (float)srgb_to_linear((level - 0.5) / 255);
    }
    size_t side = (size_t)factor;
    size_t size = (size_t)channels;
    size_t columns = (size_t)width / side;
    for (size_t at = 0; at < columns * ((size_t)height / side); at++) {
        const uint8_t *corner =
            pixels + (at / columns * (size_t)width + at % columns) * side * size;
        float sums[4] = {0};
        for (size_t i = 0; i < side * side; i++) {
            add_pixel(sums, lights, corner + (i / side * (size_t)width + i % side) * size,
                      channels);
        }
        for (size_t channel = 0; channel < 3; channel++) {
            pixels[at * size + channel] = level_of(borders, sums[channel] / fmaxf(sums[3], 1));
        }
        if (size > 3) {
            pixels[at * size + 3] = (uint8_t)lroundf(sums[3] / (float)(side * side));
        }
    }
}
